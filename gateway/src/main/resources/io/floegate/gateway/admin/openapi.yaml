openapi: 3.0.3
info:
  title: Floegate API
  version: "1"
  description: >
    What the floegate command does beyond Polaris's management API. Every call needs a bearer token from
    /v1/oauth/tokens. Unknown fields and parameters are refused. An object that the caller cannot see gets the
    same 404 as one that does not exist. Each decided reply carries the header X-Floegate-Decision.
servers:
  - url: /api/floegate/v1
security:
  - bearer: []
paths:
  /grants:
    get:
      operationId: listGrants
      summary: The grants, denies and cut-offs on an object and under it, as far as the caller manages access there
      parameters:
        - $ref: "#/components/parameters/Object"
        - $ref: "#/components/parameters/Kind"
      responses:
        "200":
          description: What is bound there, expired grants included
          content:
            application/json:
              schema:
                type: object
                properties:
                  grants: {$ref: "#/components/schemas/Grants"}
                  cutOffs: {type: array, items: {$ref: "#/components/schemas/Place"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: grant
      summary: Allow or deny privileges on an object that exists upstream
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Place"
                - $ref: "#/components/schemas/Terms"
                - type: object
                  required: [privileges, to]
                  properties:
                    privileges: {$ref: "#/components/schemas/Privileges"}
                    to: {$ref: "#/components/schemas/Grantee"}
                    for: {type: string, example: 30m, description: "In place of expiresAt; counts from notBefore, or from now"}
      responses:
        "201":
          description: The grants, in force on every node
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Place"
                  - type: object
                    properties:
                      grants: {$ref: "#/components/schemas/Grants"}
        default: {$ref: "#/components/responses/Error"}
  /revocations:
    post:
      operationId: revoke
      summary: Take back what POST /grants gave, whatever its limits
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Place"
                - type: object
                  required: [privileges, from]
                  properties:
                    privileges: {$ref: "#/components/schemas/Privileges"}
                    from: {$ref: "#/components/schemas/Grantee"}
                    effect: {$ref: "#/components/schemas/Effect"}
      responses:
        "200":
          description: >
            The revoke is final on every node. "remaining" are the grants that still give one of the privileges to the
            grantee or to a member of the role; "denies" are its denies of them that still stand on the object.
          content:
            application/json:
              schema:
                type: object
                properties:
                  revoked: {$ref: "#/components/schemas/Grants"}
                  remaining: {$ref: "#/components/schemas/Grants"}
                  denies: {$ref: "#/components/schemas/Grants"}
        default: {$ref: "#/components/responses/Error"}
  /inheritance:
    put:
      operationId: setInheritance
      summary: Switch whether allows from above reach a namespace, table or view
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Inheritance"}
      responses:
        "200":
          description: The setting, in force on every node
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Inheritance"}
        default: {$ref: "#/components/responses/Error"}
  /explain:
    get:
      operationId: explain
      summary: Whether a principal holds a privilege or preset. Asking about others, and seeing grants, needs AUDIT_READ
      parameters:
        - {name: principal, in: query, required: true, schema: {type: string}}
        - {name: privilege, in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/Object"
        - $ref: "#/components/parameters/Kind"
        - {name: ref, in: query, schema: {type: string, default: main}}
      responses:
        "200":
          description: The policy's answer, also when it is no
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Place"
                  - $ref: "#/components/schemas/Verdict"
        default: {$ref: "#/components/responses/Error"}
  /decisions/{id}:
    get:
      operationId: explainDecision
      summary: A recorded decision, for a caller with AUDIT_READ on all of its objects
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: '"grantIds" names every grant involved, and "grants" shows those that still stand'
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/Verdict"
                  - type: object
                    properties:
                      id: {type: string}
                      time: {type: string, format: date-time}
                      operation: {type: string}
                      revision: {type: integer}
                      policy: {type: string}
                      objects: {type: array, items: {$ref: "#/components/schemas/Place"}}
                      grantIds: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /catalogs:
    get:
      operationId: listVisibleCatalogs
      summary: The catalogs that this node serves and the caller can see
      responses:
        "200":
          description: By name
          content:
            application/json:
              schema:
                type: object
                properties:
                  catalogs:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        environment: {type: string, nullable: true}
                        readOnly: {type: boolean}
        default: {$ref: "#/components/responses/Error"}
  /audit/log:
    get:
      operationId: readAuditLog
      summary: The newest entries that match and that the caller may audit, oldest first
      parameters:
        - {name: principal, in: query, schema: {type: string}}
        - {name: object, in: query, description: Also matches what is under it, schema: {type: string}}
        - {name: kind, in: query, schema: {type: string, example: commit}}
        - {name: outcome, in: query, schema: {type: string, example: denied}}
        - {name: since, in: query, description: "A time, a date, or an age such as 2h", schema: {type: string}}
        - {name: until, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, default: 1000, maximum: 10000}}
      responses:
        "200":
          description: Each kind of entry adds fields of its own
          content:
            application/json:
              schema:
                type: object
                properties:
                  truncated: {type: boolean}
                  skipped-records: {type: integer}
                  chain-breaks: {type: integer}
                  events:
                    type: array
                    items:
                      type: object
                      properties:
                        time: {type: string, format: date-time}
                        kind: {type: string}
                        principal: {type: string, nullable: true}
                        object: {type: string, nullable: true}
                        outcome: {type: string}
                        decision: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /openapi.yaml:
    get:
      operationId: describeApi
      summary: This file
      responses:
        "200":
          description: As application/yaml
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  parameters:
    Object: {name: "on", in: query, schema: {$ref: "#/components/schemas/Name"}}
    Kind: {name: kind, in: query, schema: {$ref: "#/components/schemas/Kind"}}
  responses:
    Error:
      description: Nothing was changed, except after a 504, whose outcome is unknown
      content:
        application/json:
          schema:
            type: object
            properties:
              error:
                type: object
                properties:
                  message: {type: string}
                  type: {type: string}
                  code: {type: integer}
  schemas:
    Name:
      type: string
      example: prod.sales.orders
      description: With backticks around a part that holds a dot. Left out for the service
    Kind:
      type: string
      enum: [service, catalog, namespace, table, view]
      description: Needed for the service, and for a name that is more than one thing upstream
    Place:
      type: object
      properties:
        "on": {$ref: "#/components/schemas/Name"}
        kind: {$ref: "#/components/schemas/Kind"}
    Inheritance:
      allOf:
        - $ref: "#/components/schemas/Place"
        - type: object
          required: [inherits]
          properties:
            inherits: {type: boolean}
    Privileges:
      type: array
      description: Privileges, or the presets reader, writer, ddl and maintainer
      minItems: 1
      maxItems: 64
      items: {type: string}
    Grantee:
      type: string
      description: A principal role's name, role:NAME, principal:NAME or group:NAME
    Effect: {type: string, enum: [allow, deny], default: allow}
    Terms:
      type: object
      properties:
        effect: {$ref: "#/components/schemas/Effect"}
        notBefore: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
        refs: {type: array, minItems: 1, maxItems: 32, items: {type: string, maxLength: 256}}
        reason: {type: string, maxLength: 1024}
    Grants:
      type: array
      items:
        allOf:
          - $ref: "#/components/schemas/Place"
          - $ref: "#/components/schemas/Terms"
          - type: object
            properties:
              id: {type: string}
              privilege: {type: string}
              role: {type: string, description: The role that carries it}
              to: {type: array, items: {$ref: "#/components/schemas/Grantee"}}
    Verdict:
      type: object
      properties:
        principal: {type: string}
        allowed: {type: boolean}
        until: {type: string, format: date-time}
        grants: {$ref: "#/components/schemas/Grants"}
        reasons:
          type: array
          items:
            type: object
            properties:
              privilege: {type: string, nullable: true}
              cause: {type: string, example: expired}
              message: {type: string}
