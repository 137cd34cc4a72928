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
                    dryRun: {$ref: "#/components/schemas/DryRun"}
      responses:
        "200":
          description: For a dry run
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Preview"}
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
                      warnings: {$ref: "#/components/schemas/Warnings"}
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
                    givenWith: {type: string, description: "A grant's id. Takes back only those with the same role, object, limits and reason"}
                    dryRun: {$ref: "#/components/schemas/DryRun"}
      responses:
        "200":
          description: >
            The revoke is final on every node. "remaining" are the grants that still give one of the privileges to the
            grantee or to a member of the role; "denies" are its denies of them that still stand on the object.
            A dry run gets a Preview instead.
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
  /syncs:
    get:
      operationId: showSync
      summary: How far this node's latest look at every table of a catalog has come, for a manager of the catalog
      parameters:
        - {name: catalog, in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Sync"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: syncCatalog
      summary: Start such a look on this node, unless one is under way
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [catalog], properties: {catalog: {type: string}}}
      responses:
        "202": {$ref: "#/components/responses/Sync"}
        default: {$ref: "#/components/responses/Error"}
  /leftovers:
    get:
      operationId: listLeftovers
      summary: Where tables whose access the caller manages have left files
      parameters:
        - {name: catalog, in: query, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Leftovers"}
        default: {$ref: "#/components/responses/Error"}
  /leftovers/releases:
    post:
      operationId: releaseLeftovers
      summary: End the guard on the files that tables have left at one location
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [catalog, location], properties: {catalog: {type: string}, location: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Leftovers"}
        default: {$ref: "#/components/responses/Error"}
  /keys:
    get:
      operationId: listRealmKeys
      summary: The ids of the realm keys that this node holds, for an administrator of the service
      responses:
        "200":
          description: Its own key first
          content:
            application/json:
              schema:
                type: object
                properties:
                  keys:
                    type: array
                    items:
                      type: object
                      properties:
                        id: {type: string}
                        state: {type: string, enum: [unannounced, active, retired]}
                        sealsHere: {type: boolean}
                        retiredAt: {description: A time; null unless it is retired}
        default: {$ref: "#/components/responses/Error"}
  /keys/retirements:
    post:
      operationId: retireRealmKey
      summary: End a realm key and its tokens. Without force, 409 while a node still seals with it
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [id], properties: {id: {type: string}, force: {type: boolean}}}
      responses:
        "200": {description: It is retired on every node}
        default: {$ref: "#/components/responses/Error"}
  /doctor/checkup:
    post:
      operationId: runCheckup
      summary: Check Kafka, the upstreams, the stores and the inventory, for an administrator of the service
      responses:
        "200":
          description: The checks, also when some failed
          content:
            application/json:
              schema:
                type: object
                properties:
                  healthy: {type: boolean, description: Whether no check failed}
                  checks:
                    type: array
                    items:
                      type: object
                      properties:
                        catalog: {type: string, nullable: true}
                        check: {type: string, example: sts-copy}
                        status: {type: string, enum: [ok, warn, fail]}
                        message: {type: string}
                        fix: {type: string, nullable: true}
        default: {$ref: "#/components/responses/Error"}
  /doctor/isolation:
    post:
      operationId: tryIsolation
      summary: Try the stores and upstreams for leaks, for an administrator of the service. It is the node's part of check-isolation
      responses:
        "200":
          description: The trials, also when some got through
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
                        signs: {type: boolean}
                  trials:
                    type: array
                    items:
                      type: object
                      properties:
                        catalog: {type: string}
                        probe: {type: string, example: foreign-storage}
                        result: {type: string, enum: [stopped, got-through, not-tried, error]}
                        layer: {type: string, nullable: true, enum: [store, upstream, null]}
                        message: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /deletions:
    post:
      operationId: requestDeletion
      summary: Ask for files of a table to be deleted, which happens when somebody else approves
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: ["on", files]
              properties:
                "on": {$ref: "#/components/schemas/Name"}
                files: {type: array, minItems: 1, maxItems: 5000, items: {type: string}}
                reason: {type: string}
      responses:
        "201": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Error"}
  /reload:
    post:
      operationId: reloadCatalogs
      summary: Have this node read its configuration again, and adopt its catalogs
      responses:
        "200":
          description: The names of the catalogs that were added, changed and removed
        default: {$ref: "#/components/responses/Error"}
  /policy:
    get:
      operationId: listPolicies
      summary: Every policy that was put in force, oldest first. Takes SERVICE_MANAGE_ACCESS
      responses:
        "200":
          description: >-
            policies, each with digest, revision, time, by, how (shipped, publish or rollback), inForce, builtIn, and
            builtInRules (current, older or replaced)
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: publishPolicy
      summary: Put a bundle in force on every node. Takes SERVICE_MANAGE_ACCESS
      description: 400 if it fails to load, needs a built-in that is missing or not deterministic, or would lock out every administrator.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [bundle]
              properties: {bundle: {type: string, format: byte, description: An OPA bundle built for Wasm}}
      responses:
        "200":
          description: digest, builtIn, builtInRules, and the previous digest
        default: {$ref: "#/components/responses/Error"}
  /policy/rollback:
    post:
      operationId: rollBackPolicy
      summary: Put an earlier policy back in force, with the checks of publishing. Takes SERVICE_MANAGE_ACCESS
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [digest]
              properties: {digest: {type: string, description: "A digest, a start that only one has, or built-in"}}
      responses:
        "200":
          description: digest, builtIn, builtInRules, and the previous digest
        default: {$ref: "#/components/responses/Error"}
  /policy/built-in:
    get:
      operationId: showBuiltInPolicy
      summary: The bundle that this node's release ships with, to build own rules on
      responses:
        "200":
          description: digest, and the bundle in base64
        default: {$ref: "#/components/responses/Error"}
  /manifest:
    get:
      operationId: showManifest
      summary: What a catalog's name stands for on this node, and whether the log has pinned that
      parameters:
        - {name: catalog, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: name, flavor, uriHash, warehouse, branch, environment, fileIO, credentialSubject, logins, accepted and pinned
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: acceptManifest
      summary: Pin this node's manifest. For another upstream, that ends the grants on tables and views, unless sameTables is set
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [catalog, uriHash]
              properties: {catalog: {type: string}, uriHash: {type: string}, warehouse: {type: string}, branch: {type: string}, environment: {type: string}, sameTables: {type: boolean}}
      responses:
        "200":
          description: The manifest
        default: {$ref: "#/components/responses/Error"}
  /requests:
    get:
      operationId: listRequests
      summary: The caller's access requests, those for the caller, and those that the caller could answer
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [pending, approved, applied, rejected, lapsed]}}
      responses:
        "200":
          description: Oldest first
          content:
            application/json:
              schema:
                type: object
                properties:
                  requests: {type: array, items: {$ref: "#/components/schemas/Request"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: requestAccess
      summary: Ask for an expiring grant, or for an approved one to go on
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Place"
                - type: object
                  required: [for, reason]
                  properties:
                    privileges: {$ref: "#/components/schemas/Privileges"}
                    to: {$ref: "#/components/schemas/Grantee"}
                    for: {type: string, example: 30m}
                    notBefore: {$ref: "#/components/schemas/Time"}
                    reason: {type: string}
                    extends: {type: string, description: "The id of an approved request; then only for and reason are given"}
      responses:
        "201": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Error"}
  /requests/{id}:
    get:
      operationId: showRequest
      summary: One request, with its files while it waits to delete them
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Error"}
  /requests/{id}/approval:
    post:
      operationId: approveRequest
      summary: Approve somebody else's request, which makes its grant or deletes its files
      description: A 503 from the store says whether the request is still pending, or some files may be gone
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody: {$ref: "#/components/requestBodies/Answer"}
      responses:
        "200": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Error"}
  /requests/{id}/rejection:
    post:
      operationId: rejectRequest
      summary: Reject a request, or withdraw one's own
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody: {$ref: "#/components/requestBodies/Answer"}
      responses:
        "200": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Error"}
  /promotions:
    post:
      operationId: planPromotion
      summary: Compare two tables, and file the change to the target as a request
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [source, target]
              properties:
                source: {$ref: "#/components/schemas/Name"}
                target: {$ref: "#/components/schemas/Name"}
                sourceGateway: {type: string, description: The URL of another gateway that serves the source}
                sourceMetadata: {type: object, description: What /definition gave there}
                prune: {type: boolean}
                dryRun: {type: boolean}
                reason: {type: string}
      responses:
        "200": {description: "No request was filed; changes and left list the differences"}
        "201": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Error"}
  /promotions/{id}/application:
    post:
      operationId: applyPromotion
      summary: Commit an approved promotion under the caller's own rights
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Request"}
        default: {$ref: "#/components/responses/Error"}
  /definition:
    get:
      operationId: showDefinition
      summary: A table's metadata without its history, location and private properties
      parameters:
        - {name: table, in: query, required: true, schema: {$ref: "#/components/schemas/Name"}}
      responses:
        "200": {description: In the form of Iceberg's table metadata}
        default: {$ref: "#/components/responses/Error"}
  /search:
    get:
      operationId: search
      summary: The visible objects whose name, or a column or tag of which, holds the text
      parameters:
        - {name: text, in: query, required: true, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, default: 100, maximum: 10000}}
      responses:
        "200":
          description: Exact names come first
          content:
            application/json:
              schema:
                type: object
                properties:
                  results:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/Place"
                        - {type: object, properties: {columns: {type: array, items: {type: string}}, tags: {type: array, items: {type: string}}}}
                  truncated: {type: boolean}
                  incomplete: {type: array, items: {type: string}, description: Catalogs that were never listed to their end}
        default: {$ref: "#/components/responses/Error"}
  /tags:
    get:
      operationId: showTags
      summary: The tags of an object or outside dataset, and how each came
      parameters:
        - $ref: "#/components/parameters/Object"
        - $ref: "#/components/parameters/Kind"
      responses:
        "200": {$ref: "#/components/responses/Tags"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addTag
      summary: Set a tag
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Tagging"}
      responses:
        "201": {$ref: "#/components/responses/Tags"}
        default: {$ref: "#/components/responses/Error"}
  /tags/removals:
    post:
      operationId: removeTag
      summary: Remove a tag that was set by hand
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Tagging"}
      responses:
        "200": {$ref: "#/components/responses/Tags"}
        default: {$ref: "#/components/responses/Error"}
  /restrictions:
    get:
      operationId: listRestrictions
      summary: The restricted tags, and the live clearances
      responses:
        "200": {$ref: "#/components/responses/Restrictions"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: restrictTag
      summary: Close or open what carries a tag
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [tag], properties: {tag: {type: string}, restricted: {type: boolean, default: true}, dryRun: {type: boolean}}}
      responses:
        "200": {description: "For a restriction, how many objects carry the tag, and losses: each with principal, job, on and privileges. For lifting one, those remaining above and under it"}
        default: {$ref: "#/components/responses/Error"}
  /clearances:
    post:
      operationId: clearTag
      summary: Let somebody past the restrictions on a tag
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/TagClearance"}
      responses:
        "201": {$ref: "#/components/responses/Restrictions"}
        default: {$ref: "#/components/responses/Error"}
  /clearances/removals:
    post:
      operationId: endTagClearance
      summary: End the clearances for a tag and those under it
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [tag, to], properties: {tag: {type: string}, to: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Restrictions"}
        default: {$ref: "#/components/responses/Error"}
  /lineage:
    get:
      operationId: showLineage
      summary: The edges up and down from an object
      description: The reply also has "nodes", the visible ends of the edges, each with its name, kind and tags
      parameters:
        - $ref: "#/components/parameters/Object"
        - $ref: "#/components/parameters/Kind"
        - {name: depth, in: query, schema: {type: integer, default: 100, maximum: 100}}
      responses:
        "200": {$ref: "#/components/responses/Edges"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addLineage
      summary: Add an edge, or columns to one
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/EdgeChange"}
      responses:
        "201": {description: "The edge, as in a list of edges"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: changeLineage
      summary: Change which tags pass an edge
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/EdgeChange"}
      responses:
        "200": {$ref: "#/components/responses/Edges"}
        default: {$ref: "#/components/responses/Error"}
  /lineage/removals:
    post:
      operationId: removeLineage
      summary: Remove an edge
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [source, target], properties: {source: {type: string}, target: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Edges"}
        default: {$ref: "#/components/responses/Error"}
  /access-file:
    get:
      operationId: exportAccess
      summary: Principals, roles and grants as an access file
      responses:
        "200": {description: "The file as YAML in text, and as JSON in document"}
        default: {$ref: "#/components/responses/Error"}
    put:
      operationId: applyAccess
      summary: Apply an access file, whole or not at all
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: {type: string}
                name: {type: string, description: "Of the file, for messages"}
                prune: {type: boolean}
                dryRun: {type: boolean}
      responses:
        "200":
          description: The difference
          content:
            application/json:
              schema:
                type: object
                properties:
                  applied: {type: boolean}
                  changes:
                    type: array
                    items: {type: object, properties: {action: {type: string, enum: [add, change, remove]}, what: {type: string}}}
                  warnings: {$ref: "#/components/schemas/Warnings"}
        default: {$ref: "#/components/responses/Error"}
  /tokens:
    get:
      operationId: listTokens
      summary: The job tokens that have not expired, and the stops in force
      responses:
        "200":
          description: All for an auditor of the service, and for others their own
          content:
            application/json:
              schema:
                type: object
                properties:
                  tokens: {$ref: "#/components/schemas/JobTokens"}
                  stops: {type: array, items: {$ref: "#/components/schemas/Stop"}}
        default: {$ref: "#/components/responses/Error"}
  /stops:
    post:
      operationId: stop
      summary: End the tokens of a job or a principal, on every node
      requestBody: {$ref: "#/components/requestBodies/Stop"}
      responses:
        "200": {$ref: "#/components/responses/Stop"}
        default: {$ref: "#/components/responses/Error"}
  /resumptions:
    post:
      operationId: resume
      summary: Undo a stop
      requestBody: {$ref: "#/components/requestBodies/Stop"}
      responses:
        "200": {$ref: "#/components/responses/Stop"}
        default: {$ref: "#/components/responses/Error"}
  /links:
    post:
      operationId: linkUser
      summary: Let a user of an identity provider log in as a principal
      requestBody: {$ref: "#/components/requestBodies/Link"}
      responses:
        "200": {$ref: "#/components/responses/Identities"}
        default: {$ref: "#/components/responses/Error"}
  /unlinks:
    post:
      operationId: unlinkUser
      summary: Undo a link
      requestBody: {$ref: "#/components/requestBodies/Link"}
      responses:
        "200": {$ref: "#/components/responses/Identities"}
        default: {$ref: "#/components/responses/Error"}
  /whoami:
    get:
      operationId: whoAmI
      summary: Who the gateway takes the caller for, with groups, actor, job and expiresAt
      responses:
        "200": {$ref: "#/components/responses/Identities"}
        default: {$ref: "#/components/responses/Error"}
  /providers:
    get:
      operationId: listProviders
      summary: The identity providers at which the command line can sign in
      security: []
      responses:
        "200":
          description: Each with its name, issuer, audience, clientId and scope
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
        - {name: job, in: query, schema: {type: string}}
        - {name: tag, in: query, description: What carried it then or carries it now, schema: {type: string}}
        - {name: quiet, in: query, description: Leaves out allowed lists and administrative reads, schema: {type: boolean}}
        - {name: limit, in: query, schema: {type: integer, default: 1000, maximum: 10000}}
        - {name: from, in: query, schema: {type: string, enum: [newest, oldest], default: newest}}
        - {name: page, in: query, description: The next of an earlier reply, schema: {type: string}}
        - {name: follow, in: query, description: The follow of an earlier reply, schema: {type: string}}
      responses:
        "200":
          description: Each kind of entry adds fields of its own
          content:
            application/json:
              schema:
                type: object
                properties:
                  truncated: {type: boolean}
                  next: {type: string, nullable: true}
                  follow: {type: string}
                  since: {type: string, description: "The moment that it was taken for, to pass with next or follow"}
                  until: {type: string}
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
  /audit/counts:
    get:
      operationId: countAuditLog
      summary: The entries that /audit/log would give, counted in up to 100 equal steps of time
      parameters:
        - {name: principal, in: query, schema: {type: string}}
        - {name: object, in: query, schema: {type: string}}
        - {name: kind, in: query, schema: {type: string}}
        - {name: outcome, in: query, schema: {type: string}}
        - {name: job, in: query, schema: {type: string}}
        - {name: tag, in: query, schema: {type: string}}
        - {name: since, in: query, schema: {type: string}}
        - {name: until, in: query, schema: {type: string}}
        - {name: quiet, in: query, schema: {type: boolean}}
      responses:
        "200":
          description: >
            step-seconds, and steps with time, denied and allowed, which is every other outcome. If there was too much
            to count, truncated is true and since is later than was asked.
        default: {$ref: "#/components/responses/Error"}
  /audit/access:
    get:
      operationId: showAccess
      summary: Everybody's access to one object at a moment
      parameters:
        - {name: "on", in: query, required: true, schema: {type: string}}
        - {name: "kind", in: query, schema: {type: string}}
        - {name: "at", in: query, schema: {type: string}}
      responses:
        "200":
          description: >
            holders, each with name, group, privileges, presets, via (a grant's id and its chain of roles), and hindered, which lists privileges by the cause
            that keeps them from use; the grants here and above; tags, inherits, grantable, shadowUntil, truncated and unknown
        default: {$ref: "#/components/responses/Error"}
  /audit/who-can:
    get:
      operationId: whoCan
      summary: Who held a privilege or a preset on an object at a moment
      parameters:
        - {name: "privilege", in: query, required: true, schema: {type: string}}
        - {name: "on", in: query, required: true, schema: {type: string}}
        - {name: "kind", in: query, schema: {type: string}}
        - {name: "ref", in: query, schema: {type: string}}
        - {name: "at", in: query, schema: {type: string}}
      responses:
        "200": {description: "principals and groups, each with name and via; and unknown"}
        default: {$ref: "#/components/responses/Error"}
  /audit/can:
    get:
      operationId: whatCan
      summary: What a principal or group held at a moment
      parameters:
        - {name: "principal", in: query, required: true, schema: {type: string}}
        - {name: "at", in: query, schema: {type: string}}
      responses:
        "200": {description: "grants, each with its chain; and unknown"}
        default: {$ref: "#/components/responses/Error"}
  /audit/diff:
    get:
      operationId: diffAccess
      summary: Who gained and lost what between two moments
      parameters:
        - {name: "from", in: query, required: true, schema: {type: string}}
        - {name: "to", in: query, schema: {type: string}}
      responses:
        "200": {description: "gained, lost, other and unknown"}
        default: {$ref: "#/components/responses/Error"}
  /audit/review:
    get:
      operationId: reviewAccess
      summary: Unused grants, idle principals, and the least grants for the traffic seen
      parameters:
        - {name: "days", in: query, schema: {type: string}}
      responses:
        "200": {description: "unusedGrants, idlePrincipals, the proposal as YAML, and unknown"}
        default: {$ref: "#/components/responses/Error"}
  /audit/replay:
    post:
      operationId: replay
      summary: Decide recorded requests again, as they were or under a change
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                since: {type: string}
                until: {type: string}
                policy: {type: string, format: byte, description: A built bundle}
                access: {type: string, description: An access file}
                accessName: {type: string}
                prune: {type: boolean}
                progress: {type: boolean, description: "Answer in JSON lines: some with percent, then one with result or error"}
      responses:
        "200": {description: "The number of decisions, and the differences by principal and object"}
        default: {$ref: "#/components/responses/Error"}
  /audit/verify:
    post:
      operationId: verifyLog
      summary: Check every seal and chain
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                checkpoint: {type: object, description: From an earlier reply}
                progress: {type: boolean, description: "Answer in JSON lines: some with percent, then one with result or error"}
      responses:
        "200": {description: "intact, records, flaws, and a checkpoint if it is intact"}
        default: {$ref: "#/components/responses/Error"}
  /audit/archive:
    get:
      operationId: exportLog
      summary: The three topics as they are stored
      responses:
        "200": {description: "As application/zip"}
        default: {$ref: "#/components/responses/Error"}
  /alerts:
    get:
      operationId: listAlerts
      summary: The newest alerts about what the caller may audit, oldest first
      parameters:
        - {name: "since", in: query, schema: {type: string}}
        - {name: "limit", in: query, schema: {type: string}}
      responses:
        "200": {description: "alerts, each with id, time, kind, principal, object, message and decision"}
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
  requestBodies:
    Answer:
      content:
        application/json:
          schema: {type: object, properties: {reason: {type: string}}}
    Stop:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Stop"}
    Link:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [principal, provider, subject]
            properties: {principal: {type: string}, provider: {type: string}, subject: {type: string}}
  responses:
    Tags:
      description: Every tag that the object carries
      content:
        application/json:
          schema:
            type: object
            properties:
              "on": {type: string}
              tags:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    column: {type: string, description: Null if the tag is on all of it}
                    restricted: {type: boolean}
                    direct: {type: boolean, description: Whether it was set here}
                    via: {type: array, items: {type: string}, description: From where it was set to the object}
    Restrictions:
      description: What is in force
      content:
        application/json:
          schema:
            type: object
            properties:
              restricted: {type: array, items: {type: string}}
              clearances: {type: array, items: {$ref: "#/components/schemas/TagClearance"}}
    Edges:
      description: "edges, each with source, target, propagation, whole, blocked, and columns as FROM > TO"
    Request:
      description: The request as it now stands
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Request"}
    Stop:
      description: What it covers, and the job tokens under it
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Stop"
              - type: object
                properties:
                  tokens: {$ref: "#/components/schemas/JobTokens"}
                  keys:
                    type: array
                    description: After a stop, the storage keys under it that have not ended; those that end last come first
                    items:
                      type: object
                      properties:
                        table: {$ref: "#/components/schemas/Name"}
                        privileges: {type: array, items: {type: string}}
                        keyId: {type: string, nullable: true}
                        expiresAt: {type: string, format: date-time}
                  moreKeys: {type: integer, description: How many were left out}
                  keysError: {type: string, description: In place of keys if they could not be listed}
    Leftovers:
      description: The locations, each with the table that left files there
      content:
        application/json:
          schema:
            type: object
            properties:
              leftovers:
                type: array
                items: {type: object, properties: {location: {type: string}, table: {type: string}}}
              truncated: {type: boolean}
    Sync:
      description: The run as it now stands
      content:
        application/json:
          schema:
            type: object
            properties:
              catalog: {type: string}
              state: {type: string, enum: [idle, running, done, failed]}
              startedAt: {type: string, format: date-time, nullable: true}
              namespaces: {type: integer}
              objects: {type: integer}
              unreadable: {type: integer}
              problems: {type: array, items: {type: string}}
    Identities:
      description: A principal, and the users who can log in as it
      content:
        application/json:
          schema:
            type: object
            properties:
              principal: {type: string}
              identities: {type: array, items: {type: object, properties: {issuer: {type: string}, subject: {type: string}}}}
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
    Tagging:
      type: object
      required: [tag, "on"]
      properties:
        tag: {type: string, example: PII.EMAIL}
        "on": {type: string, description: "An object, or the URI of an outside dataset"}
        kind: {$ref: "#/components/schemas/Kind"}
        column: {type: string}
    TagClearance:
      type: object
      required: [tag, to]
      properties:
        tag: {type: string}
        to: {type: string}
        for: {type: string, example: 8h}
        expiresAt: {type: string, format: date-time}
        reason: {type: string}
    EdgeChange:
      type: object
      required: [source, target]
      properties:
        source: {type: string}
        target: {type: string}
        propagation: {type: string, enum: [ONE_TO_TWO, TWO_TO_ONE, BOTH, NONE]}
        block: {type: array, items: {type: string}}
        unblock: {type: array, items: {type: string}, description: Only in a change}
        columns:
          type: array
          description: Only when adding
          items: {type: object, required: [from, to], properties: {from: {type: string}, to: {type: string}}}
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
    DryRun: {type: boolean, description: "Says what the change would do, without making it. Also needs AUDIT_READ"}
    Preview:
      type: object
      properties:
        applied: {type: boolean, enum: [false]}
        at: {type: string, format: date-time, description: "The first moment that was judged: now, or the grant's beginning"}
        grantCount: {type: integer, description: The grants that the change is about}
        warnings: {$ref: "#/components/schemas/Warnings"}
        truncated: {type: boolean}
        changes:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Place"
              - type: object
                properties:
                  principal: {type: string}
                  group: {type: boolean}
                  gained: {type: array, items: {type: string}}
                  lost: {type: array, items: {type: string}}
    Warnings:
      type: array
      description: One for each group that was named and that no user has shown; absent if there is none. Clearances and approvals have it too
      items: {type: string}
    Time:
      type: string
      example: "2030-01-31T09:00:00Z"
      description: A time with its zone, or a date, which is its first moment in UTC. Replies have ISO 8601 in UTC
    Terms:
      type: object
      properties:
        effect: {$ref: "#/components/schemas/Effect"}
        notBefore: {$ref: "#/components/schemas/Time"}
        expiresAt: {$ref: "#/components/schemas/Time"}
        refs:
          type: array
          description: "In a request, an item may hold several patterns with commas between them; backticks quote one that holds a space, a quote, a bracket or one of , ; |"
          minItems: 1
          maxItems: 32
          items: {type: string, maxLength: 256}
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
    Request:
      type: object
      properties:
        id: {type: string}
        status: {type: string, enum: [pending, approved, applied, rejected, lapsed]}
        requester: {type: string}
        to: {$ref: "#/components/schemas/Grantee"}
        "on": {$ref: "#/components/schemas/Name"}
        kind: {type: string, description: "Only if the name could mean several kinds, and the request says which"}
        privileges: {$ref: "#/components/schemas/Privileges"}
        for: {type: string, format: duration}
        reason: {type: string}
        extends: {type: string, nullable: true}
        madeAt: {type: string, format: date-time}
        fileCount: {type: integer, description: Only in a request to delete files}
        files: {type: array, items: {type: string}}
        deleted: {type: integer, description: "With spared and failed, in the reply to its approval"}
        spared: {type: integer}
        failed: {type: integer}
        answeredBy: {type: string}
        answeredAt: {type: string, format: date-time}
        note: {type: string, nullable: true}
        notBefore: {type: string, format: date-time, nullable: true}
        expiresAt: {type: string, format: date-time, nullable: true}
    Stop:
      type: object
      properties: {job: {type: string, nullable: true}, principal: {type: string, nullable: true}, reason: {type: string, nullable: true}}
    JobTokens:
      type: array
      items:
        type: object
        properties:
          id: {type: string}
          job: {type: string}
          principal: {type: string}
          actor: {type: string, nullable: true}
          scope: {type: string}
          expiresAt: {type: string, format: date-time}
          status: {type: string, enum: [live, stopped]}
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
