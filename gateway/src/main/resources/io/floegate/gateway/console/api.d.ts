// The parts of the APIs' replies that the console reads. The type checker uses this file; browsers never get it.

type Child = Node | string | number | null | undefined | false | Child[];
type Params = Record<string, string | null | undefined>;
type Place = { on: string; kind: string };
type Catalog = { name: string; environment: string | null; readOnly: boolean; shadowUntil: string | null };
type Tag = { name: string; restricted: boolean; column?: string | null; direct?: boolean; via?: string[] };

type Grant = Place & {
  id: string;
  role: string;
  to: string[];
  privilege: string;
  effect: "allow" | "deny";
  notBefore?: string;
  expiresAt?: string;
  refs?: string[];
  reason?: string;
  grantedBy?: string | null;
  grantedAt?: string;
  chain?: string;
  hindrance?: string;
  direct?: boolean;
  preset?: string | null;
};

/** Grants that differ only in their privilege. */
type Bundle = Grant & { privileges: string[] };

type Holder = {
  name: string;
  group: boolean;
  privileges: string[];
  presets: string[];
  hindered: Record<string, string[]>;
  via: { grant: string; chain: string[] }[];
};

type Access = Place & {
  at: string;
  revision: number;
  inherits: boolean;
  shadowUntil: string | null;
  truncated: boolean;
  holders: Holder[];
  grants: Grant[];
  grantable: string[];
  tags: Tag[];
  unknown: string[];
};

type Holdings = { at: string; revision: number; truncated: boolean; grants: Grant[]; unknown: string[] };

type Preview = {
  at: string;
  grantCount: number;
  warnings?: string[];
  truncated: boolean;
  changes: (Place & { principal: string; group: boolean; gained: string[]; lost: string[] })[];
};

type AccessRequest = {
  id: string;
  status: string;
  requester: string;
  on: string;
  kind?: string;
  reason: string;
  madeAt: string;
  privileges: string[];
  to?: string;
  for?: string;
  notBefore?: string | null;
  extends?: string | null;
  source?: string;
  sourceGateway?: string | null;
  changes?: string[];
  fileCount?: number;
  files?: string[];
  answeredBy?: string;
  note?: string | null;
};

type Entry = {
  time: string;
  kind: string;
  principal: string | null;
  object: string | null;
  "object-kind": string;
  outcome: string;
  summary: string;
  decision?: string;
  job?: string | null;
  actor?: string | null;
};

type LogPage = {
  events: Entry[];
  next: string | null;
  since?: string;
  until?: string;
  "skipped-records": number;
  "chain-breaks": number;
};

type Counts = {
  "step-seconds": number;
  since: string;
  truncated: boolean;
  steps: { time: string; allowed: number; denied: number }[];
};

type Alert = { time: string; kind: string; principal: string | null; message: string; decision: string | null };

type Decision = {
  id: string;
  time: string;
  principal: string;
  actor: string | null;
  job: string | null;
  operation: string;
  revision: number;
  policy: string;
  allowed: boolean;
  objects: Place[];
  reasons: { message: string }[];
  grants: Grant[];
};

type LineageEdge = { source: string; target: string; propagation: string; blocked: string[]; columns: string[] };
type LineageNode = { name: string; kind: string; tags: Tag[] };
type Lineage = { on: string; truncated: boolean; edges: LineageEdge[]; nodes: LineageNode[] };

type Found = {
  results: (Place & { columns: string[]; tags: string[] })[];
  truncated: boolean;
  incomplete: string[];
};
