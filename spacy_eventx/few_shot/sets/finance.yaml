# Company events in financial news. The sentences are model-written, and the companies invented.

Acquisition:
  examples:
    - "Ferrant [acquired] Lumora Labs for $1.2 billion."
    - "The insurer agreed to [buy] its smaller rival."
    - "Regulators cleared the [takeover] of the airline."
    - "The group completed its [acquisition] of a Danish software firm."
    - "Corvane [bought] the brewery from its founders."
    - "Shareholders approved the [merger] of the two banks."
    - "A private equity firm [purchased] the hotel chain."
  counter_examples:
    - "She [bought] bread and milk on the way home."
    - "Children [acquire] language quickly."
  roles: {agent: buyer, patient: target}

Funding:
  examples:
    - "Nimbrel [raised] $45 million from venture investors."
    - "The startup closed a Series B [round] led by Tallow Capital."
    - "The company secured $12 million in seed [funding]."
    - "The [financing] values the firm at $900 million."
    - "The robotics maker is [raising] fresh capital."
    - "Backers [invested] $30 million in the young company."
  counter_examples:
    - "The central bank [raised] interest rates."
    - "The company [raised] its prices and its forecast."
    - "The grocer [raised] wages."
    - "Critics [raised] concerns about safety."

IPO:
  examples:
    - "Tessily [went public] on the Nasdaq in May."
    - "The fintech filed for an [IPO]."
    - "It priced its initial public [offering] at $21 a share."
    - "The miner plans a [listing] in London."
    - "The brewer will [float] a quarter of its shares."
    - "The stock jumped in its market [debut]."
  counter_examples:
    - "The airline is [offering] cheaper seats."
    - "The singer made her [debut] in 1999."

Buyback:
  examples:
    - "The board approved a $5 billion share [buyback]."
    - "The chipmaker will [repurchase] up to 3% of its stock."
    - "The bank [bought back] ten million of its own shares."
    - "It extended its stock [repurchase] programme."
    - "The oil major [repurchased] $2 billion of shares last quarter."

StakeChange:
  examples:
    - "The fund [sold] its 8% stake in Ionica."
    - "An activist investor [built] a 5% stake in the retailer."
    - "The founder [trimmed] his holding to 12%."
    - "The state fund [increased] its stake in the carmaker."
    - "The family [offloaded] a block of shares."
    - "The group [divested] its remaining interest in the venture."
  counter_examples:
    - "The company [sold] two million phones."
    - "Revenue [increased] by 8%."
    - "The airline [raised] its fares."
    - "The government [reduced] taxes."
    - "The firm [built] a factory in Ohio."

Pledge:
  examples:
    - "The chairman [pledged] 40 million shares as collateral for a loan."
    - "The controlling shareholder has [pledged] most of its stake to banks."
    - "The filing disclosed a share [pledge] by the founder."
    - "The developer [mortgaged] its holding to secure credit."
    - "The parent company released a [pledge] on 5% of the stock."
  counter_examples:
    - "The minister [pledged] to cut taxes."
    - "The company [promised] to do better."

ExecutiveChange:
  examples:
    - "Helena Vosk [resigned] as chief executive."
    - "The board [appointed] a new finance chief."
    - "The chairman will [step down] in December."
    - "The retailer [named] Tom Ardal as its president."
    - "Directors [ousted] the founder."
    - "The bank [fired] its chief executive."
    - "The [resignation] of the CEO surprised investors."
    - "The managing director [quit] after ten years."
  counter_examples:
    - "The army [fired] a missile."
    - "The ship was [named] after a queen."

Layoff:
  examples:
    - "Orlan Freight [laid off] 340 drivers."
    - "The bank will [cut] 2,000 jobs."
    - "The steelmaker [cut] 800 jobs last year."
    - "The chain announced job [cuts]."
    - "The [layoffs] affect a tenth of the staff."
    - "The studio [dismissed] 90 employees."
    - "The carmaker is [eliminating] 500 positions."
    - "Unions fear further [redundancies]."
    - "The firm [slashed] its workforce by 15%."
    - "The startup [fired] half of its workers."
  counter_examples:
    - "The central bank [cut] interest rates."
    - "The grocer [slashed] prices."
    - "The judge [dismissed] the case."
    - "Police [fired] tear gas."
  roles: {agent: employer, patient: workers}

Earnings:
  examples:
    - "Marlow Group [reported] a quarterly profit of $310 million."
    - "The miner [posted] record revenue."
    - "The bank [earned] $2.10 a share."
    - "Third-quarter [earnings] beat forecasts."
    - "The retailer published its annual [results] on Thursday."
  counter_examples:
    - "Local media [reported] an explosion."
    - "He [posted] a photo online."

Loss:
  examples:
    - "The airline reported a net [loss] of $120 million."
    - "The brewer [lost] $30 million last year."
    - "Operating [losses] widened in the second quarter."
    - "The lender [wrote down] $2 billion of loans."
    - "The group took a $400 million [writedown]."
  counter_examples:
    - "The team [lost] the final."
    - "Hundreds of people [lost] their homes."

Dividend:
  examples:
    - "The utility [declared] a quarterly dividend of 40 cents."
    - "The miner will [pay] a special dividend in June."
    - "The bank raised its [dividend] by a tenth."
    - "The board suspended the [payout] to shareholders."
    - "The trust [distributed] $90 million to its shareholders."
  counter_examples:
    - "The governor [declared] an emergency."
    - "The company [announced] a new phone."
    - "The firm will [pay] its workers more."

ContractWin:
  examples:
    - "Virelo [won] a $600 million contract from the navy."
    - "The builder was [awarded] the contract for the new bridge."
    - "The supplier [secured] an order for 40 trains."
    - "The consultancy [landed] a five-year deal with the ministry."
    - "The group [clinched] the tender to run the port."
  counter_examples:
    - "United [won] the match."
    - "The plane [landed] in Cork."
    - "She was [awarded] a medal."
  roles: {patient: contract}

Bankruptcy:
  examples:
    - "Greysand Retail filed for [bankruptcy]."
    - "The supplier [went bust] in March."
    - "The airline entered [administration] on Monday."
    - "A court ordered the [liquidation] of the developer."
    - "The crypto exchange [collapsed], owing $3 billion."
    - "The firm declared [insolvency]."
  counter_examples:
    - "The bridge [collapsed] in the storm."
    - "The talks [collapsed] on Friday."

Default:
  examples:
    - "The developer [defaulted] on a $300 million bond."
    - "The company [missed] an interest payment."
    - "The [default] was the country's first since 2001."
    - "The borrower failed to [repay] the loan."
    - "Lenders fear that the group will [default] on its debt."
  counter_examples:
    - "The company [missed] analysts' estimates."
    - "He [missed] the train."
  roles: {agent: borrower}

Lawsuit:
  examples:
    - "Shareholders [sued] the company for fraud."
    - "The [lawsuit] seeks $90 million in damages."
    - "A rival filed a patent [suit] in Texas."
    - "The bank faces [litigation] over its fees."
    - "Former workers are [suing] the airline."
  roles: {agent: plaintiff, patient: defendant}

RegulatoryAction:
  examples:
    - "The watchdog [fined] Norcast $8 million."
    - "The regulator [revoked] the broker's licence."
    - "The commission opened an antitrust [investigation] into the app store."
    - "The central bank [penalised] three lenders."
    - "The securities agency [charged] the firm with misleading investors."
    - "The company faces a regulatory [probe]."
    - "The bank paid a record [fine] to regulators."
  counter_examples:
    - "Police [charged] a man with murder."
    - "Officers [arrested] two suspects."

Recall:
  examples:
    - "The carmaker [recalled] 85,000 vans."
    - "The [recall] covers three brands of cheese."
    - "The company is [recalling] heaters that can catch fire."
    - "The grocer [pulled] the salad from its shelves."
    - "The drugmaker [withdrew] two batches from the market."
  counter_examples:
    - "She [recalled] her childhood in Lagos."
    - "The troops [withdrew] from the city."
  roles: {patient: product}
