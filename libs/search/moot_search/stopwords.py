"""Words that say nothing about a text's subject. Chinese is listed in Simplified characters, as it is after folding."""

import re

_ENGLISH = """
a about actually after again all also am an and any anybody anyone anything are aren as at be because been being both
but by bye can cannot could couldn d did didn do does doesn doing don each else even ever for from get gets getting
good goodbye got had has hasn have haven having he hello help helps her here hers hey hi him his how i if im in into
is isn it its just kindly know let like ll m many may maybe me might mine much must my myself no nor not of off ok
okay on or our ours out please re really s shall she should shouldn so some someone something sorry still such t tell
than thank thanks that the their theirs them then there these they this those to too tried trying up us ve very want
wanted wants was wasn we were what whats when where whether which while who whom whose why will with won wondering
would yes yet you your yours
along basically basics briefly exactly quick roughly rundown
"""

_MANDARIN = """
的 地 得 了 着 过 吗 呢 吧 啊 呀 哦 嘛 哈 啦 呗 么 嗯 我 你 您 他 她 它 们 我们 你们 他们 她们 咱们 咱 自己 这 那 哪
该 其 此 这个 那个 这些 那些 这样 那样 这种 那种 这里 那里 这么 那么 哪个 哪些 哪里 哪儿 哪种 什么 甚么 啥 咋 怎么
怎样 怎么样 怎么办 咋办 如何 为什么 为何 多少 几 是 是否 是不是 有 有没有 没有 没 不 不是 在 和 与 及 或 或者 以及
跟 也 都 就 还 又 再 才 而 而且 但 但是 不过 因为 所以 如果 要是 的话 还是 还有 就是 只是 把 被 让 给 对 从 向 于 为
以 之 等 个 一个 一下 一些 些 很 太 挺 比较 能 能够 能否 能不能 可 可以 可否 会 会不会 要 要不要 想 想要 请 请问 问
问问 知道 告诉 你好 您好 谢谢 多谢 麻烦 到底 究竟 大概 已经 现在 关于 对于 来 去 到 说 好 行 行不行 算不算 我要 我想
想问 还能 不能 需要 应该 一定 什么样 时候
"""

ENGLISH = frozenset(_ENGLISH.split())
MANDARIN = frozenset(_MANDARIN.split())

# The segmenter knows no Cantonese and would glue these to their neighbours, so they are cut out before it runs.
CANTONESE = re.compile(
    "系唔系|得唔得|使唔使|洗唔洗|可唔可以|会唔会|要唔要|(?<![关联体])系咪|唔系|唔该|唔使|有冇|点样|点解|点算|点先|几多(?!少)"
    "|边个|边度|边啲|边间|而家|依家|宜家|呢个|呢啲|先至|先可以|仲有|仲可以|仲要|同埋"
    "|[嘅咗喺哋嚟啲嘢冇佢唔𠮶嗰乜咩咁噉㗎喎嘞啩嘛啫咪噶俾畀嗮吓]"
)
