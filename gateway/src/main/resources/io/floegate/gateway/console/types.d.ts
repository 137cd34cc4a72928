// The console's own types, and short names for those in the generated api.d.ts. Browsers never get either file.

type Schemas = import("./api").components["schemas"];

type Child = Node | string | number | null | undefined | false | Child[];
type Params = Record<string, string | null | undefined>;

type Call = { method: "POST" | "PUT" | "DELETE"; path: string; body?: object };
type Values = Record<string, string>;

type Access = Schemas["AccessReport"];
type AccessRequest = Schemas["RequestDetails"];
type Account = Schemas["Holdings-2"];
type Alert = Schemas["AlertView"];
type Catalog = Schemas["CatalogView"];
type Counts = Schemas["LogCounts"];
type Decision = Schemas["DecisionView"];
type Effect = Schemas["ChangeEffect"];
type Entry = Schemas["LogEntry"] & { "would-be-denied"?: boolean };
type Found = Schemas["SearchResults"];
type Holder = Schemas["AccessHolder"];
type Holdings = Schemas["Holdings-1"];
type Lineage = Schemas["LineageGraph"];
type LineageEdge = Schemas["EdgeView"];
type LineageNode = Schemas["LineageNode"];
type LogPage = Schemas["LogPage"] & { "skipped-records": number; "chain-breaks": number };
type Place = Schemas["Place"];
type Preview = Schemas["Preview"];
type Rights = Schemas["OwnRights"];
type RuleEffect = Schemas["MaskChange"] | Schemas["FilterChange"];
type Summary = Schemas["ObjectSummary"];

/** The console shows tags, and grants, from several routes in the same way. */
type Tag = Schemas["ObjectTag"] & Partial<Schemas["CarriedTag"]>;
type Grant = Schemas["GrantView"] & Partial<Schemas["HeldGrant"] & Schemas["ObjectGrant"]>;

/** Grants that differ only in their privilege. */
type Bundle = Grant & { privileges: string[] };
