"""How English and Chinese requests are worded."""

import re

from agent.words import ADDRESS


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I)


_AT = r"\S+@\S+"

LEAD_IN = (
    r"(?:please|pls|kindly|then|and|but|also|just|now|next|first|finally|lastly|so|ok(?:ay)?|hi|hey"
    r"|great|thanks|afterwards|after that|either way|regardless|simply|only|quickly|actually"
    r"|(?:can|could|would|will) you(?: mind)?|i(?:'d| would)? (?:like|want|need) you to"
    r"|help me(?: to)?|we need to|i need to"
    r"|go ahead and|(?:be|make) sure (?:to|you)|remember to|(?:don't|do not) forget to"
    r"|you (?:should|must|can))\b[ ,!]*"
    r"|请问|请你?|麻烦你?|帮我|帮忙|然后|接着|最后|再|就|则|先|顺便|并且?|另外|记得|别忘了"
)
LEADS = _pattern(rf"(?:{LEAD_IN})*")

SEND_VERB = (
    r"(?:e-?mail|mail|send|forward|notify|inform|alert|warn|remind|message|ping|cc|reply|contact"
    r"|tell|let|drop|shoot|share|pass)(?:ing)?"
)
_SEARCH_VERB = r"search|google|look(?:ing)? (?:\w+ )?(?:up|for|into)|research"
_FIND_VERB = (
    rf"{_SEARCH_VERB}|find|check|see|get|fetch|pull|dig|read|understand|learn|confirm|verify"
    r"|look|figure out|establish|determine|have a look|grab|scan|skim|track down|identify"
)
_CALCULATE_VERB = (
    r"calculate|compute|work out|add|sum|multiply|divide|subtract|convert|take|split|apply"
)
_WRITE_VERB = r"write|draft|compose|summari[sz]e|condense|translate|rewrite|explain|boil|shorten"
VERB = (
    rf"(?:{SEND_VERB}|{_FIND_VERB}|{_CALCULATE_VERB}|{_WRITE_VERB}|give|show|compare|create|book"
    r"|schedule|open|delete|cancel|save)\b"
)
VERB_FIRST = _pattern(VERB)
ASKING = r"(?:what|who|whom|whose|when|where|which|why|how)\b"

NEGATION = _pattern(r"\b(?:not|no|never|fails? to|failed to)\b|n't\b|[不没未否]")
NEXT_ORDER = _pattern(
    rf"then\b|otherwise|if\b|don't send|do not send|(?:{LEAD_IN})*{SEND_VERB} .*@|然后|否则|如果"
    r"|最后"
)
HANDS_OVER = _pattern(
    rf"\b(?:{_WRITE_VERB}|summary|gist|proofread|saying|text|notes?|message|e-?mail|body"
    r"|paragraph)\b"
    rf"|{_AT}|总结|概括|摘要|翻译|内容|正文"
)
WORKS_ON_TEXT = _pattern(
    r"summari[sz]e|summary|\bgist\b|tl;?dr|condense|shorten|\bboil\b|translate|proofread|rewrite"
    r"|\b(?:main|key) points?|总结|概括|摘要|翻译"
)
RESUMES = _pattern(
    rf"(?:{LEAD_IN})*(?:(?:don't|do not) )?{SEND_VERB} (?:\S+ )?(?:it|that|this|anything"
    r"|(?:the|a|your) (?:\w+ )?(?:summary|result))\b"
    r"|(?:然后|最后|再|请)*[把将](?:摘要|总结|结果)"
)

_SENDS_ZH = (
    r"发(?:送|给|到|至|出|[一个封]{0,2}(?:电子)?邮件|信)|寄给|转发|转告|抄送|邮件(?:给|通知|告)"
    r"|写信给"
    r"|(?:通知|告诉|告知|提醒)(?![我，。的里中]|$)|让(?!我).{1,40}知道|说一声|知会"
)
SENDS = _pattern(rf"\b{SEND_VERB}\b|{_SENDS_ZH}")
# Words that mean mail even where the request gives no address.
MAILS = _pattern(
    r"^(?:e-?mail|mail|notify|cc)(?:ing)?"
    r"(?:$| (?:(?:it|that|this|the|them|him|her|me|my|our|an?|every\w+|all|both|to)\b|(?-i:[A-Z])"
    r"|\S+@))"
    r"|^(?:send|forward|shoot|drop|fire off)(?:ing)? (?:(?!me\b|us\b).*\b(?:to|him|her|them|note"
    r"|line|message)\b|.*\be-?mail)"
    r"|^let (?!me\b|us\b)(?:\S+ ){1,4}know\b|^(?:pass|relay) .*\b(?:on|along|to)\b"
    r"|^(?:tell|inform|alert|warn|remind|message|ping|update|write to|reply to|reach out to"
    r"|share .* with)"
    r" (?:him|her|them|everyone|(?:my|our|the) (?:\w+ )?(?:team|boss|manager|client|customer"
    r"|owner)|(?-i:[A-Z][a-z]+))\b(?!'s)"
    rf"|{_SENDS_ZH}"
)
# These mean mail only once an address has come up.
MAILS_THEM = _pattern(
    r"^(?:get back to|respond|reply|answer (?:him|her|them)|oblige|update (?:him|her|them))\b"
    r"|^(?:send|forward|share|pass) (?:it|that|this|both|the \w+)\b(?! (?:to|with) (?:me|us)\b)"
    r"|^(?:he|she|they|both|all)(?: \w+)? (?:needs?|can have|should (?:get|have|know))\b|回复"
    r"|发[他她我].{0,3}$|^get (?:it|that|this) (?:\w+ )?to (?:him|her|them)\b"
)
RETRACTS = _pattern(
    r"\b(?:scrap|scratch|forget|cancel|disregard) that\b|never mind\b|on second thoughts?|算了|别发"
)
FALLBACK = _pattern(r"\bif (?:you can't|you cannot|you can not|nothing turns up)|查不到|找不到")
# Words that make a mail conditional, whether or not the condition can be read.
HEDGES = _pattern(r"\b(?:otherwise|or else|only when|only if|unless|depending|in that case)\b|否则")
STATES = _pattern(
    r"\b(?:is|are|was|were|has|have|will|am|won't|can't|must|starts|ends|moved)\b"
    r"|\w'(?:ll|m|re|ve)\b"
    r"|\b(?:it|there)'s\b|\w's (?:in|at|on)\b|[了是]"
)
WONDERS = _pattern(rf"\b{ASKING}|\b(?:whether|whichever|whoever|ask\w*|waiting|requested)\b|问")
KEEPS_ADDRESS = _pattern(
    r"(?:leave|exclude|omit|ignore|remove|delete|block|unsubscribe|add|save|store|note|remember"
    r"|use|validate|spell|fix|change|replace|extract|format|sign|register)\b"
)
# An address that is talked about, as against written to.
MENTIONS = _pattern(
    r"(?:\b(?:from|by|at|is|was|of|about|for|on|as|address|e-?mail)\b:?|[|(<:：是]|来自) ?"
    rf"{ADDRESS.pattern}"
    r"|@\S+ (?:\w+ )?(?:\w+ed|asks|asking|wrote|sent|said|says|told|is|was|has|wants|keeps)\b"
    r"|@\S+'s\b|@[\w.-]+ ?(?:[问说想是的在]|发来|刚)"
    r"|\b(?:I|we|he|she|they)(?:'ve| have| had| already| just)* (?:\w+ed|sent|told|wrote|got)\b"
    rf"|\b(?:I|we)(?:'ll| will)\b|^{ADDRESS.pattern}$"
)
TO_THEM = _pattern(
    r"\b(?:it|that|this|them|over|across) (?:\w+ )?(?:to|with) (?:him|her|them)\b"
    r"|^\w+ (?:him|her)\b"
)
# A ban with one of these limits a mail, and does not call it off.
BANS_A_PART = _pattern(
    r"\b(?:twice|more than one|duplicates?)\b|重复"
    r"|\b(?:send|e?mail|forward|share|tell) (?:the|any|an?|my) (?!e?-?mails?\b|messages?\b"
    r"|notes?\b)[^@]*$"
)
TO_ME = _pattern(r"发给我(?!的)")
# A statement that still asks for a mail: "this should go to x@example.com".
WISHES_MAIL = _pattern(
    r"\b(?:needs?|has|have|ought|wants?|like) to (?:know|hear|see|get|go|receive"
    r"|be (?:told|sent|\w+ed))"
    r"|\b(?:should|must) (?:\w+ )?(?:know|hear|get|receive|go|be (?:told|sent|\w+ed))"
    r"|\bgo(?:es)? to\b"
    r"|@\S+ (?:needs?|(?:will|would) (?:want|like)|gets?|receives?|had better"
    r"|(?:has|have) requested)\b"
    r"|\bto reach \S+@"
    r"|\b(?:is|are) (?:to be )?(?:sent|referred|reported) to \S+@"
    r"|\b(?:need|want|like)\b.*\b(?:sent|e?mailed|forwarded|told|informed|notified|to know|inbox)\b"
    rf"|\b(?:need|want|like) to {SEND_VERB}"
)
STATEMENT = _pattern(
    r"(?:i|my|we|our|he|she|his|her|they|their|it|its|the|this|that|there|an?|any\w*|according"
    r"|fyi|for|from)\b"
    rf"|{ADDRESS.pattern}|\w+(?:'s| \w+'s| is| was| has| at| \()"
)
FORBIDS = _pattern(
    r"\b(?:don't|dont|do not|never|no need|needn't|without|not to|hold off|hold on|refrain|avoid"
    r"|skip|stop|scrap|scratch|cancel|forget|never mind|neither|nor"
    r"|shouldn't|should not|mustn't|must not|rather than|instead of|no e-?mails?|nothing|not)\b"
    r"|不要|别|不用|无需|不必|先不|暂不|暂时不|请勿|不需要|不许|不得"
)
WITHHOLDS = _pattern(
    r"\b(?:not (?:just )?yet|(?:when|once|after|until) I (?:say|confirm|approve|give|tell|have)"
    r"|myself|(?:leave|keep) \S+ (?:out|off))\b|等我|我自己"
)
DICTATES = _pattern(
    r"\b(?:saying|to say|and say|asking|telling|thanking|inviting|reminding|suggesting|proposing"
    r"|with the (?:subject|text|body))\b"
    rf"|(?:know|him|her|them|{_AT}) (?:that|to|I|we)\b ?\w|内容|，说"
)
DICTATED = _pattern(
    r"(?:\b(?:body|text|message):? (?=['\"“])|"
    rf"\b(?:saying|to say)(?: that)?|(?:know|him|her|them|{_AT}) that(?! \w+$)|内容[是为]?"
    r"|[，,]\s?说(?![一说]))"
    r"[ :：,]*(.{6,})"
)
# The mail is to get its reader to do something, and not only to report.
PURPOSE = _pattern(
    r"\b(?:suggesting|proposing|inviting|congratulating|thanking)\b"
    rf"|^(?:ask|tell) {_AT} (?:not )?to\b|^ask {_AT} (?:for|if|whether)\b"
    rf"|{_AT} (?:asking (?:\w+ )?)?to (?!(?:let|say|tell|report"
    r"|give|share)\b)[a-z]+ (?:it|one|me|us|an?|the)\b"
)
SOCIAL = _pattern(
    r"(?:thank|ask|invite|congratulate|wish|apologi[sz]e|remind|greet|welcome)\b|提醒|感谢|祝"
)
DEFINITE = _pattern(rf"\bthe\b|\b{ASKING}|\w's?\s|的")
# The words around a mail's content, which say nothing of what to look up.
FRAMING = _pattern(
    r"\b(?:know|to|both|about|with|please|make sure|gets?|needs?|wants?|copy|draft|write"
    r"|(?:an?|the) (?:quick |short |brief )?(?:note|line|message|e-?mail|heads-up|summary))\b"
    r"|^[把将给]|和"
)
DRAFTS = _pattern(r"(?:draft|prepare|compose)\b|.*(?:起草|草稿|草拟)")
REPORTS = _pattern(r"(?:tell|give|show) (?:me|us)\b|let (?:me|us) know|.{0,4}告诉我")

CORRECTS = _pattern(r"(?:(?:sorry|oops|no|wait)\W+)*(?:I meant?|我(?:说|问|指)的是) ?(.+)")
SEARCHES = _pattern(rf"(?:{_SEARCH_VERB})\b|.{{0,4}}(?:搜索|搜一下|检索)")
FINDS = _pattern(
    rf"(?:{_FIND_VERB}|tell me|give me|show me|let me know|remind me|compare|list"
    r"|i(?:'d| would| just| only)? (?:need|want|like|wonder)"
    r"|i'm (?:curious|wondering|looking)|do you know|any idea)\b|.*(?:搜|查|找|了解|看看|看一下)"
)
# "I need four chairs" gives a count, and is no question.
WANTS_SOME = _pattern(
    r"i(?:'d| would)? (?:need|want|like) (?:to (?:buy|order|book) )?"
    r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten|twelve)\b"
)
QUESTION = _pattern(
    rf"{ASKING}|(?:is|are|was|were|does|did|has|have|do(?! no)|will|should|can)\b|.*[?？]$"
    r"|.*(?:多[少高长大久重远]|什么|谁|哪[里个家年天位些]|几[点个月]|何时|是否|怎么样|如何|吗$)"
)
YES_OR_NO = _pattern(
    r"^(?:is|are|was|were|do|does|did|has|have|can|will)\b|\b(?:whether|if)\b|吗|是否"
)
WANTS_BREVITY = _pattern(
    r"(?:answer|reply|respond) (?:with |in )?(?:only|just|one word|a (?:single )?word|yes or no)"
    r"|(?:(?:just|only|give me) )+the (?:name|number|date|year|figure|answer)(?:,? please)?\W*$"
    r"|只(?:需?回答|要)"
)
SMALL_TALK = _pattern(
    r"(?:how are you|who are you|what (?:can|do) you|what(?:'s| is) (?:your|my) name"
    r"|(?:did|have) you)\b|你好|你是谁"
)
WRITES = _pattern(
    rf"(?:{_WRITE_VERB}|sum up|make up|catch me up)\b"
    r"|.*\b(?:summary|gist|recap|poem|joke|story|haiku|tl;?dr|(?:key|main) points)\b"
    r"|.*(?:写|总结|概括|摘要|翻译|起草)"
)
SUMMARISES = _pattern(
    r"summar|condense|gist|(?:key|main) points|shorten|recap|tl;?dr|catch me up|sum up|boil|总结"
    r"|概括|摘要"
)
CALCULATES = _pattern(
    r"\b(?:calculate|compute|work out|multipl\w+|divided?|subtract|convert"
    r"|add(?: \w+)? (?:up|together)|sum of"
    r"|times|plus|minus|squared?|average|difference|combined|altogether|together|in total|in all"
    r"|averaged|percentage|in percent|growth"
    r"|total of|still needed|shortfall|left to go"
    r"|double|twice|half|triple|split(?:ting)?|ratio|what (?:percent\w*|share|fraction)"
    r"|by how (?:much|many)"
    r"|how (?:much|many) (?:\w+ )?(?:more|less|fewer|\w+er)\b)|\d ?(?:%|percent) (?!or\b)[a-z]"
    r"|\b(?:by|add|off) \d+ ?(?:%|percent)|\d ?[*×÷^+] ?\(?\d|\d [-/x] \d"
    r"|算|总共|一共|合计|总和|相差|平均|[乘除]以|[多少高低贵]多少|打.折"
)
# These ask for arithmetic only where the request also gives a number to work with.
MAY_CALCULATE = _pattern(
    r"\b(?:how (?:much|many|long)|cost|total|for|each|per|left|add|pay|come to|owe|would)\b"
    r"|多少"
)
ASKS_NUMBER = _pattern(
    r"\bhow (?:many|much|long|tall|high|far|old|heavy|big|deep|wide|fast)\b|\bwhat (?:year|time)\b"
    r"|\b(?:population|price|cost|number|count|headcount|weight|height|length|revenue|rate|fee"
    r"|salary|phone|extension|weighs?|profit|attendance|capacity)\b|多[少高长久重远]|价|数"
)
SEVERAL = _pattern(r"\b(?:and|or|than|both|plus|versus|vs|each)\b|[,和与及比、]")
BUILDS_ON = _pattern(
    r"\b(?:its|their|his|her|that \w+|he|she|they|there)\b|[它他她其该]|[这那][家个位]"
)
POINTS_BACK = _pattern(
    r"\b(?:it|its|that|this|them|they|their|those|these|his|her|he|she|there|same|results?|answer"
    r"|summary"
    r"|findings?|figure|number|total|both)\b|它|其|该|这|那|结果"
)

_GOOD = (
    r"positive|\braves?\b|recommend|good|great|happy|pleased|satisfied|favou?rable|glowing|love"
    r"|like[sd]?\b"
    r"|(?:speaks?|thinks?|went|goes|rated?) (?:\w+ )?(?:well|highly)|optimis|upbeat|enjoy|impress"
    r"|delight"
    r"|excellent"
    r"|enthusiastic|prais|正面|好评|满意|不错|积极"
)
_BAD = (
    r"negative|\bbad|poor|unhappy|dissatisfied|unfavou?rable|complain|angry|upset|disappoint"
    r"|terrible|awful|unimpress|badly|frustrat|annoy|pessimis|gloomy"
    r"|dislike|hate|critical|负面|差评|不满|不好|消极"
)
OPINION = _pattern(rf"(?P<bad>{_BAD})|{_GOOD}")
