# Sentences of news with one event and its arguments. ../README.md gives the notation.
sentence:
  - <clause> <when><end>
  - <clause> <when><end>
  - <clause> <when><end>
  - <clause> <why><end>
  - <clause><end>
  - <clause> <when> <why><end>
  - <local> <where> <when><end>
  - <local> <where> <when><end>
  - <local> <when> <where><end>
  - <local> <where><end>
  - <local> <where> <why><end>
  - <when>, <clause><end>
  - <when>, <local> <where><end>
  - <where>, <local><end>
  - <lead> <clause>( <when>|).
  - <lead> <local> <where>( <when>|).
  - <other>, (and|but|while) <clause>( <when>|).
  - <noun>
  - <participle>
  - <headline>
end:
  - .
  - .
  - .
  - ", <source> said( <day>|)."
  - ", according to <source>."
  - ", (and|but|while) <other>."
  - ", (and|but|while) <other>."
  - ", (sending its shares higher|raising fears of more trouble|leaving thousands without power|ending months of speculation|drawing criticism from unions|forcing residents to flee)."
lead: <source> (said|confirmed|reported|announced|denied)( <day>|) that
other: >-
  (its shares (rose|fell|jumped)|a (bridge|hotel|roof|dam) (collapsed|gave way)|(talks|rescue work|the inquiry) continued|prices (climbed|eased)|investors (cheered|sold off)|thousands fled|schools stayed shut|the market barely moved|flights were cancelled|no one was hurt|unions protested)
source: (officials|police|the company|a spokeswoman|witnesses|the ministry|state media|a filing|<person>|<firm>)
when: "[time <time>]"
where: "[place <place>]"
why:
  - "[cause (because of|due to|amid|over|as a result of) <reason>]"
  - "[cause because (demand fell|costs soared|it ran out of cash|talks broke down|the rules changed)]"
  - "[time (after|before) (a long dispute|months of talks|the market closed|the vote|a deadline passed|an inquiry)]"
  - "[purpose (to|in order to|in a bid to) (cut costs|calm investors|win support|save money|restore order|speed up growth)]"
reason: (weak demand|rising costs|safety concerns|a software fault|bad weather|falling sales|a shortage of parts|a pay dispute|heavy rain|mounting debts|fraud allegations|a gas leak)

clause:
  - <local>
  - <local>
  - <deal>
  - <deal>
  - <company>
  - <company>
  - <market>
  - <law>
  - <people>
  - <strike>
deal:
  - "[agent <firm>] <has>[* (bought|acquired|purchased|took over|snapped up)] [patient <asset>]( [origin from <firm>]||)( [amount for <money>]|)"
  - "[agent <firm>] <will> [* (buy|acquire|purchase|take over)] [patient <asset>]( [origin from <firm>]||)( [amount for <money>]|)"
  - "[patient <asset>] <was> [* (bought|acquired|purchased|taken over)] [agent by <firm>]( [amount for <money>]|)"
  - "[agent <firm>] <has>[* (sold|offloaded)] [patient <asset>]( [recipient to <firm>]|)( [amount for <money>]|)"
  - "[agent <firm>] <will> [* sell] [patient <asset>]( [recipient to <firm>]|)( [amount for <money>]|)"
  - "[patient <asset>] <was> [* sold] [recipient to <firm>]( [amount for <money>]|)"
  - "[agent <firm>] <has>[* (raised|secured|borrowed|received)] [patient <money>]( [origin from (<firm>|investors|a group of banks)]|)"
  - "[agent <firm>] <has>[* (awarded|granted|lent|offered)] [patient (<money>|a <money> contract|a licence)] [recipient to <firm>]"
  - "[agent <firm>] <has>[* (won|signed|landed|lost|cancelled)] [patient (a|its) (<money> |five-year |supply |)(contract|order|deal)]"
company:
  - "[agent <firm>] <has>[* (reported|posted|announced|forecast)] [patient (a (quarterly |net |record |)(loss|profit)( of <money>|)|higher sales|a dividend of <small> cents a share|a <money> buyback)]"
  - "[agent <firm>] <has>[* (launched|unveiled|released|withdrew|suspended|delayed|halted|scrapped)] [patient (a new (phone|drug|service|model)|its (dividend|listing|forecast|app)|production|deliveries)]"
  - "[agent (<firm>|the central bank|<body>)] <has>[* (raised|cut|lowered|increased)] [patient (interest rates|its forecast|prices|its dividend|its stake)]( [amount by <share>]|)( [destination to <share>]|)"
  - "[agent <firm>] <has>[* (missed|repaid|skipped)] [patient (a <money> (bond payment|loan)|its debts|an interest payment)]"
market:
  - "[patient <figure>] <has>[* (rose|fell|jumped|dropped|climbed|slid|surged|plunged|grew|declined)]( [amount (by |)<share>]|)( [destination to <money>]( [origin from <money>]|)|)"
law:
  - "[agent <body>] <has>[* fined] [patient (<firm>|<person>)]( [amount <money>]|)( [cause for <offence>]|)"
  - "[patient (<firm>|<person>)] <was> [* fined] [amount <money>]( [agent by <body>]|)( [cause for <offence>]|)"
  - "[agent (<firm>|<body>|<person>|shareholders)] <has>[* (sued|investigated|sanctioned|banned|criticised|warned)] [patient (<firm>|<person>)]( [cause (for|over) <offence>]|)"
  - "[agent (a court|a jury|a judge)] <has>[* (convicted|jailed|acquitted|sentenced|freed)] [patient (<person>|<victims>)]"
  - "[agent (<body>|parliament|the board|voters)] <has>[* (approved|rejected|blocked|passed|backed)] [patient (the (merger|bill|budget|plan|takeover|treaty)|a new (law|tax))]"
people:
  - "[agent (<firm>|the board|the president)] <has>[* (fired|dismissed|hired|appointed|ousted|suspended|replaced)] [patient (<person>|its chief executive|the finance minister)]"
  - "[agent <person>] <has>[* (resigned|quit|retired|stepped down)]"
  - "[agent <person>] <has>[* (met|visited|defeated|thanked|succeeded)] [patient <person>]"
  - "[agent (<person>|<crowd>)] [* (travelled|flew|returned|fled|moved)]( [origin from <town>]|) [destination to <town>]"
strike:
  - "[agent <hazard>] <has>[* (struck|hit|shook|battered|lashed|devastated|flooded|rocked)] [patient <area>]"
  - "[patient <area>] <was> [* (struck|hit|shaken|battered|devastated)] [agent by <hazard>]"
  - "[agent <force>] <has>[* (attacked|shelled|bombed|seized|captured|invaded|struck|raided)] [patient <area>]"
local:
  - "[agent (<hazard>|<force>|<blast>)] <has>[* (killed|injured|wounded|displaced|trapped)] [patient <victims>]"
  - "[patient <victims>] <were> [* (killed|injured|wounded|arrested|detained|kidnapped|rescued|evacuated|shot)]( [agent by <force>]||)"
  - "[patient <victims>] [* (died|drowned|disappeared)]"
  - "[agent (<hazard>|<blast>|<force>)] <has>[* (destroyed|damaged|hit|wrecked|gutted)] [patient <building>]"
  - "[patient <building>] (<was> [* (destroyed|damaged|closed|evacuated|opened)]|[* (collapsed|exploded|burned down|reopened)])"
  - "[agent (police|officers|the authorities|<force>)] [* (arrested|detained|shot|kidnapped|released|questioned)] [patient (<victims>|<person>)]"
  - "[agent <force>] <has>[* (attacked|ambushed|stormed|bombed|raided)] [patient (<building>|a convoy|a checkpoint)]"
  - "[patient (a (bus|train|ferry|cargo plane|helicopter|tanker)|a packed minibus)] [* (crashed|sank|derailed|capsized|overturned|exploded)]"
  - "[patient (<blast>|fighting|violence|a strike|an outbreak of cholera)] [* (broke out|erupted|began|occurred|ended)]"
  - "[agent <crowd>] [* (protested|marched|rallied|rioted|voted|gathered)]"
  - "[agent <firm>] <has>[* (laid off|cut|hired|dismissed|shed)] [patient <staff>]"
  - "[agent <firm>] <will> [* (lay off|cut|hire|eliminate)] [patient <staff>]"
  - "[patient <staff>] <were> [* (laid off|cut|hired)]( [agent by <firm>]|)"
  - "[agent <firm>] <has>[* (opened|closed|built|shut down)] [patient (a|its) (new |)(factory|plant|office|warehouse|mine)]"
  - "[agent <firm>] (<has>[* recalled]|<will> [* recall]|is [* recalling]) [patient <goods>]"
  - "[agent (hackers|thieves|a gang)] [* (stole|leaked|took)] [patient (<money>|customer data|<big> passwords|jewellery)]( [origin from <firm>]|)"
noun:
  - "[agent <firm>'s] ([amount <money>] |)[* (acquisition|purchase|takeover|sale)] [patient of <asset>]( <when>|) <verdict>"
  - "the [* (acquisition|purchase|takeover)] [patient of <asset>] [agent by <firm>] <verdict>"
  - "[agent <firm>'s] [* recall] [patient of <goods>] <verdict>"
  - "the [* (arrest|killing|death|release|evacuation)] [patient of <victims>]( <where>|)( <when>|) <verdict>"
  - "the [* (attack|raid|assault)] [patient on (<building>|<town>)]( [agent by <force>]|)( <when>|) <verdict>"
  - "(the|[time <weekday>'s]) [* (explosion|fire|earthquake|crash|shooting|protest|flood|strike)] <where> <verdict>"
  - "[agent <person>'s] [* (resignation|departure|visit)]( <when>|) <verdict>"
verdict: (surprised analysts|drew protests|is being investigated|caused alarm|was widely expected|shocked the country|made headlines).
participle:
  - "[agent (<blast>|<hazard>)] (tore through|hit|swept through) (<building>|<town>)( <day>|), [* (killing|injuring|trapping)] [patient <victims>]( and damaging homes|)."
  - "[agent (<blast>|<hazard>)] (killed <victims>|damaged <building>) and [* (injured|wounded|displaced)] [patient (<small> others|dozens more|<victims>)]."
  - "[agent <firm>], which [* (bought|acquired|sold)] [patient <asset>]( [amount for <money>]|) <when>, (declined to comment|is based in <town>|reported a loss)."
  - "(shares rose|the deal closed|unions objected) after [agent <firm>] [* (bought|sold|acquired)] [patient <asset>]( [amount for <money>]|)."
headline:
  - "[agent <firm>] ([* (buys|acquires)]|to [* (buy|acquire)]) [patient <name>]( [amount for <money>]|)"
  - "[agent <firm>] ([* (cuts|lays off)]|to [* (cut|lay off)]) [patient <staff>]( <where>|)"
  - "[agent (Quake|Storm|Blast|Fire|Bus crash|Flooding)] ([* (kills|injures)] [patient <small>] <where>|[* (hits|strikes)] [patient <area>])"
  - "[agent (Regulator|Court|EU|Watchdog)] [* fines] [patient <name>] [amount <money>]"

has: (|||has |had )
was: (was|was|has been|will be)
were: (were|were|have been)
will: (will|plans to|agreed to|is to|may|did not|has agreed to|is in talks to)
time:
  - <day>
  - <day>
  - <day>
  - (yesterday|today|overnight|last (week|month|year|night)|this (week|morning|year)|earlier this (month|week)|<small> days ago|(late|early) <day>|<weekday>( night| morning|))
  - in (<month>( <year>|)|<year>|the (first|second|third|fourth) quarter)
  - on (<month> <small>(, <year>|)|<small> <month>( <year>|))
day: on <weekday>
weekday: (Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday)
month: (January|February|March|April|May|June|July|August|September|October|November|December)
year: (1998|2004|2011|2016|2019|2021|2023|2025)
place:
  - in <area>
  - in <town>
  - near <town>
  - (in|near|outside) the (northern |southern |port |)(city|town|village) of <town>
  - (off the coast of|across) <country>
area: (<town>|<country>|(northern|southern|eastern|western|central) <country>|the (capital|coast|island|region)|<country>'s (south|north) coast)
town: (Lyon|Osaka|Lagos|Izmir|Denver|Gdansk|Quito|Mosul|Perth|Chennai|Bergen|Odesa|Tucson|Kisumu|Cebu|Porto|Herat|Cardiff|Java|Luzon|Sicily|Texas|Hokkaido|Kano|San Diego|New Orleans|Tarnmouth|Velgrad)
country: (Peru|Japan|Kenya|Turkey|Italy|Mexico|Poland|Chile|India|Haiti|Spain|Vietnam|Sudan|Brazil|Taiwan|Greece|New Zealand|the Philippines|Pakistan|Germany)
firm:
  - <name>
  - <name>
  - <name>
  - the (company|retailer|carmaker|bank|airline|startup|drugmaker|group)
  - (French|US|Japanese|German) (lender|chipmaker|insurer|software firm) <name>
name:
  - (Siemens|Pfizer|Toyota|Nestle|Oracle|Shell|Boeing|Sony|Unilever|Cisco|Tesco|Santander|Nokia|Uber|Adobe|Airbus|Walmart|HSBC|Samsung|Google)
  - <coinage>
  - <coinage> (Corp|Inc|Group|Holdings|Systems|Energy|Foods|Bank|Labs|Motors|Capital|Ltd|Technologies|Airlines)
  - <coinage> (Corp|Inc|Group|Holdings|Systems|Energy|Foods|Bank|Labs|Motors|Capital|Ltd|Technologies|Airlines)
coinage: (Al|Bre|Cal|Dun|El|Fen|Gal|Har|Kel|Lum|Mar|Or|Pen|Ros|Tal|Ver|Wex|Zen)(tor|vex|ford|mont|ia|ix|wood|tec|ova|by)
asset:
  - <name>
  - <name>
  - (its rival|rival|smaller rival|the startup) <name>
  - (a <share> stake in <name>|its (cloud|retail|insurance|European) (unit|business|arm)|<small> hotels)
person:
  - (Maria|John|Wei|Amina|Lars|Priya|Carlos|Helen|Omar|Yuki) (Okafor|Brandt|Silva|Chen|Novak|Reyes|Hughes|Tanaka|Petrov|Malik)
  - (President|Prime Minister|Chief Executive|Senator|Mayor) (Ana|David|Ivan|Grace) (Moreno|Keller|Adeyemi|Larsen)
  - the (mayor|chairman|minister|former governor|head coach)
body: (the regulator|regulators|the European Commission|the SEC|a federal court|the watchdog|the government|prosecutors|the competition authority)
offence: (misleading customers|price fixing|fraud|a data breach|patent infringement|safety violations|money laundering)
figure: (<name> shares|shares in <name>|its shares|the stock|revenue|net profit|oil prices|quarterly sales|exports|<name>'s earnings)
hazard: (an earthquake|a (strong|powerful|magnitude 6.4) (quake|earthquake)|a (storm|typhoon|cyclone|tornado|landslide|wildfire|tsunami|heatwave)|a tropical storm|Hurricane (Ida|Otto|Lena)|flash floods|heavy rain)
blast: (an explosion|a (fire|blast|blaze|car bomb|gas explosion|stampede|rocket|drone strike))
force: (rebels|gunmen|militants|government forces|troops|the army|warplanes|an armed group|security forces|insurgents)
crowd: (thousands of people|students|farmers|workers|<big> demonstrators|refugees|residents)
victims: (at least |more than |about ||||)(<small>|<small>|<big>) (people|civilians|soldiers|passengers|workers|children|suspects|miners|police officers)
building: (a (school|hospital|bridge|warehouse|market|church|hotel|factory|power station|police station)|the (airport|port|embassy|old town hall)|an apartment block)
staff: (about |up to |nearly |||)(<big>|<share> of its) (workers|employees|jobs|staff|engineers)
goods: (about |more than |||)(<big>|1.2 million) (cars|vehicles|laptops|toys|pounds of beef|batteries|strollers|bottles of syrup)
money: (about |nearly |||||)($|$|$|€|£)(<small>|<small>.5|450|120|800)( million| million| billion|m|bn)
share: (<small>|3.2|0.5|40)(%| percent| per cent)
small: (2|3|4|5|7|9|11|12|14|17|21|26)
big: (60|150|300|480|900|1,200|3,500|12,000|75,000)
