"""Every word list of the tracer. A word that is missing here leaves a figure untraced or counts one too many."""

from __future__ import annotations


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that name nothing.
FILLER = _set(
    """a an the of in on at to for by with from and or is are was were be been has have had it its this that these
    those as we our i they their which while whereas when than then also both each per via into over under across
    but so such there here can will would not no only just der die das den dem des ein eine einer einem einen und
    oder ist sind war waren von vom mit im bei beim auf für zu zum zur um nach le la les de du et el los
    times"""
)
TEX_FILLER = r"\\(?:math|text|left|right|rm|sim|approx|cdot|[lg]eq?\b|pm)[a-z]*"
# Words of file and folder names that say nothing of the content.
GENERIC_IN_PATHS = _set("result results output outputs out data summary table report raw log logs final full new")

# The first word of each line stands for the rest.
SYNONYMS = """
geomean geometric
mean avg average averaged averaging mittelwert mittel durchschnitt durchschnittlich mittlere moyenne 平均 均值
median med p50 q50 中位
std sd stdev stddev deviation sig sigma σ standardabweichung 准差
min minimum lowest smallest minimal 最小 最低
max maximum highest largest peak maximal 最大 最高
p pvalue pval
holdout heldout
repetition rep repeat replicate
total sum overall cumulative together zusammen gesamt summe insgesamt 合计 总计 总数
count n num number anzahl 数量 人数
time runtime duration elapsed wall took take takes zeit laufzeit dauer 耗时 时间
throughput ops rps qps tps thrpt durchsatz 吞吐
request req reqs
memory mem rss ram heap speicher 内存
accuracy acc genauigkeit 准确
probability prob
error err
length len
allocation alloc allocs allocated
iteration iter iters
standard stdlib
baseline base
lower low lo lcl lb
upper high hi ucl ub
female women woman
male men
positive pos
negative neg
validation val valid
share fraction frac proportion anteil 占比 比例
"""
# What a unit says of its quantity.
MEASURED_IN = {"time": "time", "rate": "throughput"}
KINDS = {
    "time": _set("time latency spend"),
    "rate": _set("throughput rate speed request"),
    "bytes": _set("size memory"),
    "percent": _set("percent percentage points share rate"),
}
# What a source of the term after ± may be called.
SPREAD = _set("std error uncertainty se sem stderr ci mad iqr margin spread moe")
CENTRE = _set("mean median")
# These ask for an extreme, and which one depends on what is measured.
EXTREMES = _set("slowest fastest worst best longest shortest biggest never ever")
STATISTICS = _set("mean median min max std total p90 p95 p99")
# What a report calls each aggregate.
AGGREGATE_WORDS = {"sum": "total", "stdev": "std", "pstdev": "std"}

# Columns of a data table that tell repeats of one measurement apart, and columns that are settings and not results.
REPEAT_COLUMNS = _set("run seed rep repeat repetition replicate trial fold iteration iter round attempt sample")
SETTING_COLUMNS = _set(
    """id n k size threads workers concurrency connections clients batch epoch step year threshold level depth
    param params parameter parameters jahr 年份"""
)
NOTE_COLUMNS = _set("note notes comment comments description remark reason status")
MEASURE_COLUMNS = _set("metric measure measurement statistic stat quantity")
NAME_COLUMNS = ("name", "label", "id", "command", "benchmark")
# Keys whose text says what an object is about.
SUBJECT_KEYS = _set("name label title tool library engine framework implementation model method dataset scenario")

# Settings of tools, which no report is about.
TOOL_FILES = _set(
    """package.json package-lock.json composer.json tsconfig.json jsconfig.json pnpm-lock.yaml pyproject.toml
    cargo.toml mkdocs.yml docker-compose.yml docker-compose.yaml compose.yaml environment.yml renovate.json
    codecov.yml requirements.txt cmakelists.txt license.txt robots.txt"""
)

# A number after one of these numbers a part of a document, or a version.
NUMBERED = _set(
    """figure figures fig figs table tables tab section sections sec chapter appendix equation equations eq eqs eqn
    step stage phase part page pages pp line lines listing algorithm theorem lemma note item ref refs no nr vol
    issue pr rfc iso ieee cve port version versions ver v rev release level tier option region experiment
    abbildung abb tabelle abschnitt kapitel seite anhang tableau tabla figura"""
)
NUMBERED_COLUMNS = _set("section sections § chapter clause appendix equation version abschnitt kapitel 章节 版本")
NUMBERED_SIGNS = "#§№图表第式"
VERSIONED = _set(
    """python cpython pypy node nodejs node.js deno bun java jdk openjdk go golang rust rustc ruby php perl gcc clang
    llvm ubuntu debian fedora centos rhel alpine macos windows linux kernel android ios cuda pytorch tensorflow
    numpy pandas postgres postgresql mysql sqlite redis nginx docker kubernetes chrome firefox safari .net http tls
    apache gpl lgpl ryzen xeon epyc rtx gtx hyperfine jmh criterion pytest llama gemini claude"""
)
MONTHS = _set(
    """january february march april may june july august september october november december jan feb mar apr jun
    jul aug sep sept oct nov dec januar februar märz mai juni juli oktober dezember"""
)
_YEAR = "january february march april may june july august september october november december"
MONTH_NUMBERS = {form: str(number) for number, name in enumerate(_YEAR.split(), 1) for form in (name, name[:3])}
REFERENCE_HEADINGS = _set("references bibliography literatur literaturverzeichnis quellen références 参考文献")
# Fenced blocks of these kinds show output. All others show code.
OUTPUT_FENCES = _set("text txt plain plaintext console output log none")

# What stands just before a number, by the relation that it gives.
RELATIONS = {
    "<=": "≤|<=|⩽|\\leq|\\le|at most|no more than|höchstens|不超过|至多",
    ">=": "≥|>=|⩾|\\geq|\\ge|at least|no less than|mindestens|至少|不低于",
    "<": "<|＜|\\lt|less than|fewer than|below|under|weniger als|unter|低于|小于|不到|不足",
    ">": ">|＞|\\gt|more than|greater than|above|over|exceeding|exceeds|exceeded|exceed|surpassed|"
    "mehr als|über|超过|高于|大于",
    "about": "~|∼|≈|≃|\\sim|\\approx|\\simeq|about|approximately|approx.|around|roughly|nearly|almost|circa|ca.|"
    "close to|order of|up to|rund|etwa|knapp|ungefähr|environ|约|约为|近|左右",
}
# These end the phrase that belongs to a figure.
CONJUNCTIONS = _set("and or but while whereas versus vs against compared than und oder gegenüber während")
# Between two figures, so do these.
NEXT_PHRASE = _set("at with using over from to after instead bei mit")

# With one of these nearby, a number need not be the result that its label names.
DOUBT = _set(
    """target goal threshold limit budget needed need require requires required must should would could might
    if unless expect expected default defaults example e.g typical typically usually previous previously prior
    earlier formerly last old originally literature published al paper cited reported others below above
    set configure configured assume assuming hypothetical estimated projected forecast ziel vorjahr 目标 去年 上年"""
)
# Data with one of these in its names holds what has not happened.
PREDICTED = _set("forecast projection projected predicted expected target goal plan planned proposed")
# Over a section or a row, these say that its figures are plans.
PLANS = _set(
    """forecast forecasts projection projections projected outlook guidance proposed proposal planned targets goals
    scenario hypothetical roadmap prognose ausblick"""
)
# In a clause, so do these.
UNREALISED = (PLANS - {"scenario"}) | _set(
    """will would should could might must shall if unless assuming assume suppose expect expects expected anticipate
    anticipates predict predicts forecasted aim aims hope intend plan plans target targeting goal budget budgeted
    quota slo sla recommend propose next ziel erwarten 预计 目标"""
)
# These give a figure to another study or another time.
CITED = _set(
    """al literature published cited reported claims claimed vendor competitor competitors industry earlier previous
    previously prior formerly originally ago vorjahr 去年 上年"""
)
# A figure that is called one of these is what was asked for, and not what was measured.
AIMS = _set("target goal budget threshold limit quota slo sla forecast objective ziel")
OUTCOMES = _set("actual actuals measured achieved observed result current ist")
STANDARDS = _set("standard floor ceiling cap allows allowed tolerance requirement specification benchmark")
REPORTING = _set(
    "advertises advertised manual docs wiki authors reports analyses reference exact known accepted textbook"
)
LIMITING = _set("min max required allowed config settings policy")
ELSEWHERE = UNREALISED | CITED
# Before a name, these make it another quantity.
VARIANTS = _set(
    """trimmed winsorized winsorised truncated weighted adjusted corrected normalized normalised standardized
    standardised harmonic geometric rolling moving trailing smoothed annualized annualised discounted"""
)
# A row with one of these holds what the rows above leave over.
REMAINDER = _set("other others rest remaining remainder misc miscellaneous sonstige übrige 其他")
# These tell the editions of a result apart, in a label and in a path.
LATEST = _set("final latest current newest new")
EARLIER = _set("previous prev prior earlier old older former archive archived")
# These may stand between a label and its figure without changing what the figure is.
LINKING = _set(
    """achieve achieves achieved achieving reach reaches reached reaching obtain obtained get gets got score scored
    measure measured yield yields yielded give gives show shows came comes stand stands stood record recorded
    run runs ran deliver delivers final result results value short beträgt betrug liegt lag erreicht
    model method approach system find found observe observed see saw attain attains
    needs cost costs use uses used now currently
    still remain remains stay stays stayed same complete completes finish finishes handle handles sustain sustains
    study analysis experiment framework pipeline performance figure level amount equal rose fell grew brought spent
    made went led provide produce contain include"""
)
# So may these, which judge a result and do not narrow it.
PRAISE = _set(
    """good better best strong stronger strongest excellent high higher highest low lower lowest poor weak worst
    modest moderate solid respectable impressive robust stable perfect fast fastest slow slowest large largest small
    smallest top very most least mere full whole entire all actual respectively however finally further again well
    instead even already alone first second third th percentile"""
)
# The closed classes, by which the part of a word in its clause is told.
PREPOSITIONS = _set(
    """of on in at to by for with without under using after before when during from over across per among excluding
    bei mit ohne nach unter für auf im"""
)
DETERMINERS = _set("a an the my its their our this these those each every some der die das den ein eine einen")
NEGATIONS = _set("no not non without never nicht kein keine ohne false")
SUBJECTS = _set("we i it they wir")
AUXILIARIES = _set("is are was were be been being has have had do does did")
# Where a result was measured, if nothing says otherwise.
AS_EVALUATED = _set("held hold holdout out test evaluation benchmark data dataset split suite")
OTHER_SPLITS = _set("train training validation dev")
# With one of these, a negative value is stated without its sign.
DECLINE = _set(
    """loss lost lose loses drop dropped fell fall decline declined decrease decreased reduction reduced reduces cut
    cuts lower less fewer smaller down deficit saving saves saved removed shrinks shrank faster sank sinkt weniger
    rückgang verlust 下降 减少 降低 亏损"""
)
# These say that a figure compares two values.
COMPARING = DECLINE | _set(
    """increase increased increases rise rose grew growth gain gained improvement improved improves higher larger
    greater more up slower better worse longer shorter speedup lift overhead difference gap change outperforms beats
    ahead behind relative margin extra sooner later added adds adding widened narrowed raised raises lifted boosts
    exceeds differ disagree um stieg anstieg wachstum zuwachs mehr höher schneller langsamer 增长 提高 提升 上升
    增加 高出 save costs lead leads edge apart beyond excess trails lowers lowered raise reduce increasing improve
    quicker heavier lighter cheaper advantage penalty slowed inflates removes gains"""
)
MORE, LESS = _set("more higher larger greater longer bigger"), _set("less fewer lower smaller shorter")
FASTER, SLOWER = _set("faster quicker fast speedup speed-up"), _set("slower slow slowdown")
DURATIONS = _set("time latency")
RATIOS = _set("speedup speed ratio relative factor vs x faster slower gain improvement lift fold scaling overhead")
SPEED = _set("fast faster slow slower quicker speedup speed schneller langsamer")
MULTIPLIERS = _set("x × X times fold mal fach 倍")
# "A beats B by 3 points".
BEATING = _set("beats beat outperforms outperformed exceeds exceeded leads surpasses surpassed")
TRAILING = _set("trails trailed lags lagged")
# Of these, more is better.
MERITS = _set("accuracy precision recall f1 auc auroc coverage throughput revenue yield")
# A value with one of these in its name has a sign that says which way something went.
CHANGES = _set("growth change delta gain increase profit income earnings surplus")
FALLING = _set(
    """down fall falls fell fallen falling drop drops dropped decline declines declined decrease decreases decreased
    shrink shrinks shrank shrunk reduce reduces reduced cut cuts slips slipped lowers lowered"""
)
LOSSES = _set("loss deficit")
RISING = _set(
    """up rise rises rose risen rising grow grows grew grown growing increase increases increased climbs climbed
    jumps jumped raise raises raised soared surged expands expanded"""
)
CURRENCIES = {"$": "usd", "€": "eur", "£": "gbp"}
# Over a section, these say that its numbers describe the work and not its outcome.
SET_UP = _set("method methods methodology setup set-up environment hardware introduction background configuration data")
# Quantities that lie between 0 and 1 unless their name says percent.
SHARES = _set("rate share ratio accuracy precision recall probability coverage")
# Keys that a record's `unit` applies to.
MEASUREMENTS = _set("time value score mean median min max std error latency estimate p90 p95 p99")
# Keys that leave it to their row to say what is measured.
NAMELESS = _set("value score result estimate point mean median amount wert 数值")
# These say that a percentage is one value as a part of another.
PARTS = _set("of share fraction proportion rate anteil 占比 比例")
COUNTED = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# These say that a figure adds values up.
ADDING = _set("total together combined sum jointly account accounts accounting zusammen insgesamt 合计 共计 总计")
# Over a column or a row, these say how it is worked out from the others.
CUMULATIVE = _set("cumulative cumul cum running accumulated kumuliert kumulativ 累计 累积")
RANKS = _set("rank ranking place position rang platz 排名 名次")
STANDARD_ERRORS = _set("se sem stderr err error bse")
INTERVALS = _set("ci interval confidence lower upper lcl ucl ki 区间")
DISTANCES = _set("abs absolute error err deviation discrepancy distance mae ape")
ROOTS = _set("rmse rms rmsd root std sd stdev σ")
COMPLEMENTS = _set("error errors err miss misses missed failed failure failures loss lost remaining")
GEOMETRIC = _set("geomean geometric geo gmean")
QUARTILE_RANGES = _set("iqr interquartile")
COEFFICIENTS = _set("coef coefficient beta estimate logit log logor")
EXPONENTIATED = _set("odds hazard risk exp perplexity ppl")
# A list of two numbers under such a key holds the ends of an interval.
LIMITS = _set("ci interval confidence range bounds limits hdi iqr")
