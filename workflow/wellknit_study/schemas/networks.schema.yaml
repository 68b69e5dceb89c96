$schema: https://json-schema.org/draft/2020-12/schema
description: A row of the sheet of real networks.
$ref: "terms.schema.yaml#/$defs/network"
required: [name]
propertyNames: {enum: [name, source, sha256, truth, missing, weights, directed, nodes, edges, listed_nodes, role, former_source, note]}
properties:
  name: {$ref: "terms.schema.yaml#/$defs/name"}
  nodes: {$ref: "terms.schema.yaml#/$defs/count"}
  edges: {$ref: "terms.schema.yaml#/$defs/count"}
  listed_nodes: {$ref: "terms.schema.yaml#/$defs/count"}
  former_source: {$ref: "terms.schema.yaml#/$defs/source"}
  role: {enum: [confirmed, probable, base]}
