// Why a hit ranks where it does.

import { h } from "../dom.js";
import { meter } from "./charts.js";

const figure = (value) => value.toFixed(2);

export function breakdown(score) {
  const parts = [
    ["Meaning", score.similarity],
    ["Keywords", score.keyword_score],
    score.context > 0 && ["Context", score.context],
    score.fit < 1 && ["Fit", score.fit],
    score.reranked !== null && ["Reranker", score.reranked],
    ["Importance", score.importance_norm],
    ["Recency", score.recency],
  ];
  const part = ([name, value]) => h("div", h("dt", name), h("dd", meter(value), figure(value)));
  return h(
    "div.score",
    h("p", h("strong", figure(score.score)), ` = relevance ${figure(score.relevance)} × prior ${figure(score.prior)}`),
    h("dl", parts.filter(Boolean).map(part)),
  );
}
