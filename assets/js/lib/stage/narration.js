// The stage in words, for the caption and for those who cannot see it.
import { isDrafted } from "../tokens.js";

export function narrate(t, round, drafting, overtime) {
  if (!round) return t("stage.start");
  if (overtime) return t("stage.overtime");
  const guesses = round.row.filter(([, fate]) => isDrafted(fate));
  if (drafting) return t("stage.drafting", { count: guesses.length });
  const count = guesses.filter(([, fate]) => fate === "accepted").length;
  const [word, fate] = round.row.at(-1);
  if (!guesses.length) return t("stage.plain_pass", { word });
  if (isDrafted(fate)) return t("stage.ended");
  if (fate === "bonus") return t("stage.all_kept", { word });
  return t(count ? "stage.some_kept" : "stage.none_kept", { count, word });
}
