$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  Terms that the other schemas share. Names and paths reach command lines on a cluster, so shell
  characters are refused. A pattern's description completes the message "... is not".
$defs:
  name:
    description: a name of up to 100 letters, digits, '_', '.' and '-' that starts with a letter or digit
    type: string
    pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$(?!\n)'
  directory:
    description: a path of letters, digits and _ . / + @ -
    type: string
    pattern: '^[\w./][\w./+@-]*$(?!\n)'
  source:
    description: a URL, a catalogue name or a path without quotes or shell characters
    type: string
    pattern: '^(https?://\S+|[\w./][\w ./:#+@,=-]*)$(?!\n)'
  network:
    type: object
    required: [source]
    properties:
      source: {$ref: "#/$defs/source"}
      sha256:
        description: a SHA-256 checksum of 64 hexadecimal digits
        type: string
        pattern: '^[0-9a-fA-F]{64}$'
      truth: {$ref: "#/$defs/source"}
      missing: {enum: [unlabelled, outliers]}
      weights: {type: [string, boolean]}
      directed: {enum: [true, false, "true", "false", "True", "False", "TRUE", "FALSE"]}
  count:
    description: a positive whole number
    type: string
    pattern: '^[1-9][0-9]*$'
  number:
    description: a decimal number
    type: string
    pattern: '^[0-9]+(\.[0-9]+)?$'
