# The part of openapi.yaml that is written by hand: its head, and what has no record in the package api.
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
  /providers:
    get:
      security: []
  /audit/archive:
    get:
      operationId: exportLog
      summary: The three topics as they are stored
      responses:
        "200": {description: "As application/zip"}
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
    LogEntry:
      type: object
      description: Each kind of entry adds fields of its own
      required: [time, kind, principal, object, object-kind, outcome, summary]
      properties:
        time: {type: string, format: date-time}
        kind: {type: string}
        principal: {type: string, nullable: true}
        object: {type: string, nullable: true}
        object-kind: {type: string}
        outcome: {type: string}
        summary: {type: string}
        decision: {type: string}
        job: {type: string, nullable: true}
        actor: {type: string, nullable: true}
