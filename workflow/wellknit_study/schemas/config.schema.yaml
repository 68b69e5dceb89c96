$schema: https://json-schema.org/draft/2020-12/schema
description: The study's configuration. config/config.yaml gives every key a value and explains it.
type: object
additionalProperties: false
properties:
  results: {$ref: "terms.schema.yaml#/$defs/directory"}
  targets:
    type: array
    items:
      enum: [exp1, exp2, exp3, exp4, description_length, claims, exp5, exp6, overlap, likelihood]
  downloads: {type: string}
  mirror: {type: [string, "null"]}
  engine: {enum: [graph-tool, native]}
  effort: {type: number, minimum: 0.1, maximum: 1000}
  threshold: {type: [string, number]}
  seed: {$ref: "#/$defs/seed"}
  replicates: {$ref: "#/$defs/positive"}
  limit_minutes: {type: number, exclusiveMinimum: 0}
  limit_memory_mb: {$ref: "#/$defs/positive"}
  limit_cores: {$ref: "#/$defs/positive"}
  tiny_nodes: {type: integer, minimum: 0}
  network_sheet: {type: [string, "null"]}
  networks:
    type: object
    propertyNames: {$ref: "terms.schema.yaml#/$defs/name"}
    additionalProperties:
      if: {type: object}
      then:
        $ref: "terms.schema.yaml#/$defs/network"
        propertyNames: {enum: [source, sha256, truth, missing, weights, directed, nodes]}
        properties:
          nodes: {type: integer, minimum: 1}
      else: {$ref: "terms.schema.yaml#/$defs/source"}
  synthetic_sheet: {type: [string, "null"]}
  generator_seed: {$ref: "#/$defs/seed"}
  reccs_version: {enum: [1, 2]}
  published:
    type: object
    propertyNames: {enum: [lfr, reccs, ec-sbm]}
    additionalProperties:
      type: object
      required: [edges, truth]
      propertyNames: {enum: [edges, truth]}
      additionalProperties:
        description: a source without quotes or shell characters, apart from {base} and {clustering}
        type: string
        pattern: '^([\w ./:#+@,=-]|\{base\}|\{clustering\})+$(?!\n)'
  methods:
    type: object
    propertyNames: {$ref: "terms.schema.yaml#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      if: {required: [clustering]}
      then:
        propertyNames: {enum: [clustering]}
      else: {required: [command]}
      properties:
        command:
          description: a command that writes a clustering to {output}
          type: string
          pattern: '\{output\}'
        inputs: {type: array, items: {type: string}}
        clustering: {type: string, minLength: 1}
  only_networks: {$ref: "#/$defs/names"}
  only_methods: {$ref: "#/$defs/names"}
  overlap:
    type: object
    propertyNames: {enum: [network, two_mode]}
    additionalProperties: {$ref: "terms.schema.yaml#/$defs/source"}
  likelihood:
    type: object
    additionalProperties: false
    properties:
      sizes: {type: array, minItems: 1, items: {$ref: "#/$defs/positive"}}
      p_in: {type: number, minimum: 0, maximum: 1}
      p_out: {type: number, minimum: 0, maximum: 1}
      replicates: {type: integer, minimum: 2}
  experiments:
    type: object
    additionalProperties: false
    properties:
      exp1: {$ref: "#/$defs/experiment"}
      exp2: {$ref: "#/$defs/experiment"}
      exp3: {$ref: "#/$defs/experiment"}
      exp4: {$ref: "#/$defs/experiment"}
      exp5: {$ref: "#/$defs/experiment"}
      exp6: {$ref: "#/$defs/experiment"}
      description_length:
        $ref: "#/$defs/experiment"
        properties:
          runs: {const: [sbm]}
$defs:
  positive: {type: integer, minimum: 1}
  seed: {type: integer, minimum: 0, maximum: 1000000000}
  names: {type: [array, string], items: {type: string}}
  experiment:
    type: object
    additionalProperties: false
    properties:
      networks: {type: array, items: {enum: [real, labelled, lfr, reccs, ec-sbm]}}
      engine: {$ref: "#/properties/engine"}
      replicates: {$ref: "#/$defs/positive"}
      runs:
        type: array
        items:
          description: a run such as sbm, auto+wcc, auto-communities, sbm-nested+wcc, leiden-mod+cm or leiden-cpm@0.001+cc
          type: string
          pattern: '^(?!auto-communities\+)[A-Za-z0-9_.-]+(@[0-9]+(\.[0-9]+)?)?(\+(cc|wcc|cm))?$(?!\n)'
