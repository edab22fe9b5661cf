"""Every word that memhook looks for. `phrases` says how they are matched."""

# fmt: off
PINS = ("📌", "<!-- pin -->", "<!--pin-->")

PROTECT = (
    "gotcha #", "anti-pattern", "recurring", "lost-update", "race",
    "bai hoc", "lesson", "guard", "root-cause", "silent-fail",
)
SPINE_HEADINGS = ("role", "baseline", "checklist", "essentials")

RULES = (
    "never", "always", "must", "do not", "⚠", "⛔", "★", "⭐", "🚨",
    "nunca", "sempre", "siempre", "jamais", "toujours", "niemals", "immer",
    "không bao giờ", "luôn luôn", "bắt buộc", "всегда", "никогда", "обязательно",
    "필수", "주의", "금지", "반드시", "必须", "必須", "禁止", "务必", "教训", "必ず",
)
RULE_HEADINGS = (
    "rule", "gotcha", "pitfall", "preference", "convention", "feedback", "critical",
    "important", "read first",
    "regel", "regeln", "wichtig", "wichtige", "regra", "regla", "règle", "importante",
    "quy tắc", "правил", "важно", "규칙", "중요", "规则", "重要", "ルール",
)
OPENING_MARKS = ("important", "read first")
VALUED_TOPIC_TYPES = ("feedback", "user")
SUB_INDEX_NAMES = ("archive", "archives", "index")

LOG_HEADINGS = (
    "log", "changelog", "worklog", "journal", "diary", "history", "sprint", "sessions",
    "session notes", "recent work", "done", "completed", "complete", "resolved", "fixed",
    "shipped", "erledigt", "concluído", "nhật ký", "журнал", "완료", "完成", "完了", "日志",
)
NOT_LOG_HEADINGS = (
    "not done", "not yet", "not fixed", "not resolved", "not complete", "definition of done",
    "미완료", "未完成", "未完了",
)
SUPERSEDED = "superseded"
AFTER_SUPERSEDED = ("by", "on", "in", "as", "see")

ENDINGS = ("", "s", "es", "d", "ed", "ing", "ure", "ures")
PLAIN_LETTERS = {"đ": "d", "ł": "l", "ø": "o", "ı": "i", "’": "'", "\ufe0f": ""}

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july",
    "august", "september", "october", "november", "december",
)

# Too common to name a topic, or to show that a prompt is about an entry.
COMMON = (
    "a about above after again all also am an and any are as at be because been before being "
    "below between both but by can cannot could did didn do does doesn doing don done down each "
    "else even ever every few for from get gets getting go goes going got had has have having he "
    "her here him his how i if in into is isn it its just keep keeps know let lets like ll look "
    "make makes many may md me might more most much must my need needs never no nor not now of off "
    "ok okay on once one only onto or other our out over own per please re really s same see she "
    "should so some still such sure t tell than thanks that the their them then there these they "
    "thing think this those through to too try under until up us use used uses using ve very via "
    "want was way we were what when where whether which while who why will with without won would "
    "yes yet you your"
)
