// The console's own types, and short names for those in the generated api.d.ts. Browsers never get either file.

type Schemas = import("./api").components["schemas"];

type Child = Node | string | number | null | undefined | false | Child[];
type Params = Record<string, string | null | undefined>;

type Access = Schemas["AccessReport"];
type AccessRequest = Schemas["RequestDetails"];
type Alert = Schemas["AlertView"];
type Catalog = Schemas["CatalogView"];
type Counts = Schemas["LogCounts"];
type Decision = Schemas["DecisionView"];
type Entry = Schemas["LogEntry"];
type Found = Schemas["SearchResults"];
type Holder = Schemas["AccessHolder"];
type Holdings = Schemas["Holdings"];
type Lineage = Schemas["LineageGraph"];
type LineageEdge = Schemas["EdgeView"];
type LineageNode = Schemas["LineageNode"];
type LogPage = Schemas["LogPage"] & { "skipped-records": number; "chain-breaks": number };
type Place = Schemas["Place"];
type Preview = Schemas["Preview"];

/** The console shows tags, and grants, from several routes in the same way. */
type Tag = Schemas["ObjectTag"] & Partial<Schemas["CarriedTag"]>;
type Grant = Schemas["GrantView"] & Partial<Schemas["HeldGrant"] & Schemas["ObjectGrant"]>;

/** Grants that differ only in their privilege. */
type Bundle = Grant & { privileges: string[] };
