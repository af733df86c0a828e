title: "spacy_eventx"
description: >
  Train an event extractor on your own data, package it, or rebuild en_eventx.
  Variables follow a folder: spacy project run train . --vars.train my/train.jsonl

vars:
  # For `train`
  train: "assets/sample/train.jsonl"
  dev: "assets/sample/dev.jsonl"
  format: "records"
  config: "finetune"
  # Any other language needs the config "multilingual".
  lang: "en"
  # 0 works the steps out from the amount of data.
  steps: 0
  gpu: -1
  # For `package`
  name: "my_events"
  version: "1.0.0"
  # For `en_eventx` and the `paper-` workflows
  corpora: "assets/corpora"
  # For the `paper-` workflows. Empty means the method's first benchmark, or its config's model.
  corpus: ""
  language_model: ""
  # Overrides of the config, such as "vars.epochs=3 vars.frozen_layers=6", and a name for their scores.
  settings: ""
  variant: ""
  seeds: 1
  # 0 runs all the folds.
  folds: 0

assets:
  - dest: "assets/corpora/downloads/propbank-release.tar.gz"
    url: "https://codeload.github.com/propbank/propbank-release/tar.gz/4abade0b53ce4a181e1d98b3518101c1a44d395a"
  - dest: "assets/corpora/downloads/propbank-frames.tar.gz"
    url: "https://codeload.github.com/propbank/propbank-frames/tar.gz/c66e0ccf28b53f00051b187db83e937b5bee2e32"
  - dest: "assets/corpora/downloads/ewt.tar.gz"
    url: "https://codeload.github.com/UniversalDependencies/UD_English-EWT/tar.gz/15d613d8447b3478787d4c278730a1e48a945efb"
  - dest: "assets/corpora/downloads/eventstoryline.tar.gz"
    url: "https://codeload.github.com/tommasoc80/EventStoryLine/tar.gz/46edefee5e82e0917b823abe0a18bf8c7770f15c"
  - dest: "assets/corpora/downloads/tempeval3.tar.gz"
    url: "https://codeload.github.com/qiangning/StructTempRel-EMNLP17/tar.gz/d6518a5a79d940d749c95ee5b72830714b132238"
  - dest: "assets/corpora/downloads/matres.tar.gz"
    url: "https://codeload.github.com/qiangning/MATRES/tar.gz/ccac302b546401a1e55f2bd6097913083b5cd8d6"
  - dest: "assets/corpora/downloads/meci.tar.gz"
    url: "https://codeload.github.com/nlp-uoregon/meci-dataset/tar.gz/2fdddd3ed296e60d8122b042183554b1110d055e"
  - dest: "assets/corpora/downloads/qanom.zip"
    url: "https://raw.githubusercontent.com/kleinay/QANom/b60182b8b8948462b7c5b1f93030c2764bf43b9c/qanom_dataset.zip"
  # These are placed by hand. docs/corpora.md says how.
  - dest: "assets/corpora/maven/train.jsonl"
    description: "MAVEN, by the download link at https://github.com/THU-KEG/MAVEN-dataset"
  - dest: "assets/corpora/maven/valid.jsonl"
    description: "From the same download"
  - dest: "assets/corpora/maven/causal-undirected.json"
    description: "The documents in data/MAVEN of https://github.com/HITsz-TMG/PPAT, as one JSON array"
  - dest: "assets/corpora/timebank-dense/TimebankDense.T3.txt"
    description: "From data/ of https://github.com/paramitamirza/CATENA"
  - dest: "assets/corpora/uds"
    description: "It-Happened, from Universal Decompositional Semantics"

workflows:
  train: [convert, fit, evaluate]
  en_eventx: [en_eventx-prepare, en_eventx-fit, en_eventx-calibrate, en_eventx-export, en_eventx-score]
  paper-qa: [benchmark-qa]
  paper-generator: [benchmark-generator]
  paper-causal: [benchmark-causal]
  paper-temporal: [benchmark-temporal]

commands:
  - name: convert
    help: "Check the annotated data and convert it"
    script:
      - "python -m spacy_eventx convert '${vars.train}' training/data/train.spacy --from ${vars.format} --lang ${vars.lang}"
      - "python -m spacy_eventx convert '${vars.dev}' training/data/dev.spacy --from ${vars.format} --lang ${vars.lang}"

  - name: fit
    help: "Train, and leave the best pipeline in training/model-best"
    script:
      - "python -m spacy train 'configs/${vars.config}.cfg' --output training --gpu-id ${vars.gpu} --paths.train training/data/train.spacy --paths.dev training/data/dev.spacy --training.max_steps ${vars.steps} --nlp.lang ${vars.lang}"

  - name: evaluate
    help: "Score training/model-best on the development data"
    script:
      - "python -m spacy_eventx evaluate training/data/dev.spacy --model training/model-best --gpu ${vars.gpu} --output training/dev-scores.json"

  - name: package
    help: "Make a wheel of training/model-best in packages/"
    deps: ["training/model-best"]
    script:
      - "python -m scripts.package training/model-best packages '${vars.name}' '${vars.version}'"

  - name: en_eventx-prepare
    help: "Split, mix and convert the public corpora"
    script:
      - "python -m scripts.unpack '${vars.corpora}'"
      - "python -m scripts.prepare '${vars.corpora}' training/en_eventx/data"

  - name: en_eventx-fit
    help: "Train en_eventx, going on from the last checkpoint if there is one"
    script:
      - "python -m scripts.train configs/en_eventx.cfg training/en_eventx/data/train-base.spacy training/en_eventx/data/dev.spacy training/en_eventx --gpu ${vars.gpu}"
      - "python -m scripts.train configs/en_eventx-graph.cfg training/en_eventx/data/train-graph.spacy training/en_eventx/data/dev/written.spacy training/en_eventx-graph --gpu ${vars.gpu}"
      - "python -m scripts.narrow_arguments training/en_eventx-graph/model-last training/en_eventx/model-last training/en_eventx/data training/en_eventx-narrow"

  - name: en_eventx-calibrate
    help: "Calibrate the scores and choose the thresholds, on the development sets"
    script:
      - "python -m scripts.calibrate training/en_eventx-narrow training/en_eventx/data/dev training/en_eventx-calibrated training/scores/en_eventx-thresholds.json"

  - name: en_eventx-export
    help: "Write the trained pipeline to en_eventx/, with int8 weights"
    script:
      - "python -m scripts.export training/en_eventx-calibrated training/en_eventx/model-last en_eventx"

  - name: en_eventx-score
    help: "Score en_eventx/ on the test sets"
    script:
      - "python -m scripts.score en_eventx training/en_eventx/data/test training/scores"

  - name: benchmark-qa
    help: "Convert a benchmark, train question answering on it and write its scores"
    script:
      - "python -m scripts.papers.run qa '${vars.corpora}' --corpus='${vars.corpus}' --language-model='${vars.language_model}' --settings='${vars.settings}' --variant='${vars.variant}' --seeds ${vars.seeds} --folds ${vars.folds} --gpu ${vars.gpu}"

  - name: benchmark-generator
    help: "Convert a benchmark, train PosEKE-GPT2 on it and write its scores"
    script:
      - "python -m scripts.papers.run generator '${vars.corpora}' --corpus='${vars.corpus}' --language-model='${vars.language_model}' --settings='${vars.settings}' --variant='${vars.variant}' --seeds ${vars.seeds} --folds ${vars.folds} --gpu ${vars.gpu}"

  - name: benchmark-causal
    help: "Convert a benchmark, train KIGP on it and write its scores"
    script:
      - "python -m scripts.papers.run causal '${vars.corpora}' --corpus='${vars.corpus}' --language-model='${vars.language_model}' --settings='${vars.settings}' --variant='${vars.variant}' --seeds ${vars.seeds} --folds ${vars.folds} --gpu ${vars.gpu}"

  - name: benchmark-temporal
    help: "Convert a benchmark, train PETR on it and write its scores"
    script:
      - "python -m scripts.papers.run temporal '${vars.corpora}' --corpus='${vars.corpus}' --language-model='${vars.language_model}' --settings='${vars.settings}' --variant='${vars.variant}' --seeds ${vars.seeds} --folds ${vars.folds} --gpu ${vars.gpu}"

  - name: benchmark-ablations
    help: "Train each published method with a small model, with one switch changed at a time"
    script:
      - "python -m scripts.papers.ablations '${vars.corpora}' --gpu ${vars.gpu}"

  - name: benchmark-types
    help: "Score add_types with five examples a type"
    script:
      - "python -m scripts.few_shot '${vars.corpora}' training/scores/en_eventx-added-types.json"

  - name: benchmark-fine-tuning
    help: "Train on phee, casie, geneva or fewfc as on your own data, and score the result"
    script:
      - "python -m scripts.fine_tuning '${vars.corpus}' '${vars.corpora}' training/en_eventx/data/test"

  - name: benchmark-float32
    help: "Score en_eventx/ on the test sets with its encoder in float32"
    script:
      - "python -m scripts.score en_eventx training/en_eventx/data/test training/scores --float32"
