// The words of decision records. Each entry is a regular expression, matched in any letter case.
// To add a language, add an object to the list.

interface Words {
  /** The names of fields and headings. */
  readonly status: string;
  readonly date: string;
  readonly deciders: string;
  readonly context: string;
  readonly options: string;
  readonly decision: string;
  readonly consequences: string;
  /** How each status begins. */
  readonly superseded: string;
  readonly rejected: string;
  readonly proposed: string;
  readonly accepted: string;
  /** What stands before the name of the record that takes this one's place, and of the one that it replaces. */
  readonly supersededBy?: string;
  readonly supersedes?: string;
}

const LANGUAGES: readonly Words[] = [
  {
    status: "status|state",
    date: "(?:start |decision )?date|decided(?: on)?|created",
    deciders: "deciders?|decision[- ]makers?|decided[- ]by",
    context: "context(?: and problem statement)?",
    options: "considered options",
    decision: "decision(?: outcome)?",
    consequences: "consequences",
    superseded: "super[sc]eded(?! in part)|replaced|deprecated|obsolete|retired",
    rejected: "rejected|declined|withdrawn|abandoned|reverted|not accepted",
    proposed: "proposed|proposal|draft|pending|open|postponed|deferred|(?:in|under) (?:review|discussion)",
    accepted:
      "accepted|approved|adopted|implemented|active|decided|final|done|merged|amended|part(?:ial)?ly (?:super[sc]eded|replaced|accepted|implemented)|super[sc]eded in part",
    supersededBy: "(?:super[sc]eded|replaced)[-_ ]by",
    supersedes: "super[sc]edes|replaces",
  },
  {
    status: "zustand",
    date: "datum",
    deciders: "entscheider(?:innen)?|entscheidungsträger",
    context: "kontext(?: und problemstellung)?",
    options: "(?:betrachtete )?(?:optionen|alternativen)",
    decision: "entscheidung(?:sergebnis)?",
    consequences: "konsequenzen|folgen|auswirkungen",
    superseded: "ersetzt|abgelöst|veraltet|überholt",
    rejected: "abgelehnt|verworfen|zurückgezogen|nicht (?:akzeptiert|angenommen)",
    proposed: "vorgeschlagen|vorschlag|entwurf|offen|in diskussion",
    accepted: "akzeptiert|angenommen|beschlossen|genehmigt|entschieden|umgesetzt",
    supersededBy: "(?:ersetzt|abgelöst) (?:durch|von)",
  },
  {
    status: "statut|état",
    date: "date de décision",
    deciders: "décideurs?",
    context: "contexte(?: et problématique)?",
    options: "options (?:envisagées|considérées)",
    decision: "décision",
    consequences: "conséquences",
    superseded: "remplacé|obsolète|déprécié",
    rejected: "rejeté|refusé|abandonné|non accepté",
    proposed: "proposé|proposition|brouillon|en discussion",
    accepted: "accepté|approuvé|adopté|validé",
    supersededBy: "remplacée? par",
    supersedes: "remplace",
  },
  {
    status: "estado|estatus",
    date: "fecha",
    deciders: "decisores",
    context: "contexto",
    options: "(?:opciones|alternativas) consideradas",
    decision: "decisión",
    consequences: "consecuencias",
    superseded: "(?:reemplazad|sustituid|obsolet|deprecad)[oa]",
    rejected: "(?:rechazad|descartad|no aceptad)[oa]",
    proposed: "propuest[oa]|borrador|pendiente",
    accepted: "(?:aceptad|aprobad|adoptad|implementad)[oa]",
    supersededBy: "(?:reemplazad|sustituid)[oa] por",
    supersedes: "(?:reemplaza|sustituye) al?",
  },
  {
    status: "situação",
    date: "data",
    deciders: "tomadores de decisão",
    context: "contexto e problema",
    options: "opções consideradas",
    decision: "decisão",
    consequences: "consequências",
    superseded: "(?:substituíd|depreciad|descontinuad)[oa]",
    rejected: "(?:rejeitad|recusad|não aceit)[oa]",
    proposed: "propost[oa]|rascunho|pendente",
    accepted: "aceit[oae]|(?:aprovad|adotad)[oa]",
    supersededBy: "substituíd[oa] (?:por|pel[oa])",
    supersedes: "substitui",
  },
  {
    status: "статус|состояние",
    date: "дата",
    deciders: "участники",
    context: "контекст",
    options: "(?:рассмотренные )?(?:варианты|альтернативы)",
    decision: "решение",
    consequences: "последствия",
    superseded: "замен[её]н|устарел",
    rejected: "отклон[её]н|отвергнут|отмен[её]н|не принят",
    proposed: "предложен|черновик|на рассмотрении",
    accepted: "принят|утвержд[её]н|одобрен|реализован",
    supersededBy: "замен[её]н[оа]?(?: на)?",
    supersedes: "заменяет",
  },
  {
    status: "ステータス|状態",
    date: "日付|決定日",
    deciders: "決定者",
    context: "コンテキスト|背景|文脈",
    options: "(?:検討した)?選択肢",
    decision: "決定(?:事項|内容)?",
    consequences: "結果|影響",
    superseded: "廃止|非推奨|置換|置き換え",
    rejected: "却下|棄却|不採用|採用しない|否決",
    proposed: "提案|検討中|下書き|ドラフト|承認待ち|未承認|承認されていない",
    accepted: "承認|採用|採択|受理|決定済",
  },
  {
    status: "状态|狀態",
    date: "日期",
    deciders: "决策者|決策者",
    context: "上下文",
    options: "(?:备选|備選)方案",
    decision: "决策|決策|决定",
    consequences: "后果|後果|影响",
    superseded: "[已被]+(?:取代|替代)|已?(?:废弃|廢棄|弃用|棄用)",
    rejected: "已?(?:拒绝|拒絕|否决)",
    proposed: "已?(?:提议|提議)|草案|草稿|待定|讨论中",
    accepted: "已?(?:接受|采纳|採納|批准|通过|通過|采用)",
  },
];

/** One of the words, in any language. */
export const anyOf = (...keys: (keyof Words)[]): string =>
  LANGUAGES.flatMap((words) => keys.flatMap((key) => words[key] ?? [])).join("|");
