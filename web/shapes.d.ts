// Written by `python -m scripts.declare_shapes`. Change the shapes in Python.

interface GroupPart {
  kind: "group";
  key: string;
  fold: string | null;
  parts: Array<HtmlPart | ViewPart | ChartPart | GroupPart>;
}

interface RaceView {
  provenance: Provenance;
  prompt: string;
  drafter: string | null;
  run: StagedRace;
  findings: Array<ShownFinding>;
  in_passes: boolean;
  brief: boolean;
  remarks: Array<string>;
  cautions: Array<string>;
  autoplay: boolean;
  document: string | null;
  save: string;
}

interface ServerFormView {
  groups: Record<string, Array<FormField>>;
  longest: number;
  problem: [string, string] | null;
  answer: string;
}

interface LogFormView {
  route: string;
  max_bytes: number;
  example: string;
  window: number | null;
  cost: string;
}

interface YourGuessView {
  rounds: Array<YourRound>;
}

interface LedgerView {
  rounds: Record<string, LedgerRound>;
  shown: Array<string>;
  titles: Array<string>;
  longest: number;
  goal: number | null;
}

interface TemperatureView {
  odds: Odds;
  provenance: Provenance;
}

interface TypedAnswerView {
  question: string;
  given: string | null;
  longest: number;
}

interface SumView {
  hardware: Hardware;
  passes: Array<Pass>;
}

interface IntensityView {
  hardware: Hardware;
  passes: Array<Array<Pass>>;
  prefill: Pass;
}

interface CacheView {
  hardware: Hardware;
  usual: Record<string, number>;
}

interface HtmlPart {
  kind: "html";
  markup: string;
}

interface ViewPart {
  kind: "view";
  key: string;
  script: string;
  language: string;
  data: Record<string, any>;
  texts: Record<string, any>;
  address: string | null;
}

interface ChartPart {
  kind: "chart";
  figure: Record<string, any>;
  description: string;
  width: number | null;
}

interface Provenance {
  source: "live" | "recorded" | "file";
  badge: string;
  detail: string;
}

interface StagedRace {
  plain: Array<StagedRound>;
  rounds: Array<StagedRound>;
  outcome: "saved" | "lost" | "even" | "unequal" | "stopped" | "fewer_passes" | "same_passes";
  endings: Record<string, string>;
}

interface ShownFinding {
  name: string;
  headline: string;
  detail: string;
  tone: "good" | "bad" | "neutral";
}

interface FormField {
  name: string;
  value: string;
  hint?: string;
  options?: Array<[string, string]>;
}

interface YourRound {
  guesses: Array<Guess>;
}

interface LedgerRound {
  window: number;
  tokens: number;
  draft_cost: number;
  verify_cost: number;
  cost: number;
}

interface Odds {
  text: string;
  words: Array<string>;
  temperatures: Array<number>;
  top_ps: Array<number>;
  grid: Array<Array<OddsAt>>;
}

interface Hardware {
  billions: number;
  gigabytes: number;
  bandwidth: number;
  teraflops: number;
  ridge: number;
}

interface Pass {
  tokens: number;
  reading: number;
  arithmetic: number;
  teraflops: number;
  bound: string;
}

interface StagedRound {
  columns: Array<number | null>;
  own_at: number | null;
  turns: Array<number>;
  drafting: Array<Sentence>;
  verdict: Array<Sentence>;
  row: Array<[string, "accepted" | "rejected" | "discarded" | "correction" | "bonus"]>;
  kept: string;
  added: string;
  draft: number;
  verify: number;
}

interface Guess {
  label: string;
  run: StagedStory;
  said: string;
}

interface OddsAt {
  p: Array<number>;
  q: Array<number>;
  here: number;
  overall: number;
}

interface Sentence {
  key: string;
  numbers: Record<string, number>;
  words: Record<string, number>;
}

interface StagedStory {
  prompt: string;
  opening: string;
  plain: Array<StagedRound>;
  rounds: Array<StagedRound>;
}
