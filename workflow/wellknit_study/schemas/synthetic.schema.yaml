$schema: https://json-schema.org/draft/2020-12/schema
description: A row of the sheet of synthetic networks. LFR parameters come all together or not at all.
type: object
required: [kind, base, base_clustering]
additionalProperties: false
properties:
  kind: {enum: [lfr, reccs, ec-sbm]}
  base: {$ref: "terms.schema.yaml#/$defs/name"}
  base_clustering:
    description: mod or a decimal CPM resolution
    type: string
    pattern: '^(mod|[0-9]+(\.[0-9]+)?)$'
  nodes: {$ref: "terms.schema.yaml#/$defs/count"}
  mean_degree: {$ref: "terms.schema.yaml#/$defs/number"}
  max_degree: {$ref: "terms.schema.yaml#/$defs/count"}
  tau1: {$ref: "terms.schema.yaml#/$defs/number"}
  tau2: {$ref: "terms.schema.yaml#/$defs/number"}
  mu: {$ref: "terms.schema.yaml#/$defs/number"}
  min_size: {$ref: "terms.schema.yaml#/$defs/count"}
  max_size: {$ref: "terms.schema.yaml#/$defs/count"}
  note: {type: string}
dependentRequired:
  {mean_degree: [mu], max_degree: [mu], tau1: [mu], tau2: [mu], min_size: [mu], max_size: [mu]}
dependentSchemas:
  mu:
    required: [nodes, mean_degree, max_degree, tau1, tau2, min_size, max_size]
    properties:
      kind: {const: lfr}
