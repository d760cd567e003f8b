# The words that prose in a spec is read by, as regular expressions over lower-case, Simplified text.

# Tried in this order, so that "no less than" is not taken for "less than".
before_number:
  ">=": 'no less than|not less than|no lower than|not lower than|not below|not under|at least|(?:greater|more|higher) than or equal to|at or above|(?:a )?minimum(?: of)?|reach(?:es|ed|ing)?|hits?|不低于|不少于|不小于|不得低于|不能低于|大于或?等于|至少|最少|起码|最低|(?<![未没不有])达到'
  "<=": 'no more than|not more than|no (?:higher|greater) than|not (?:higher|greater) than|not above|not over|at most|(?:less|lower) than or equal to|at or below|不高于|不多于|不大于|不超过|不得超过|不能超过|小于或?等于|至多|最多'
  "<": '(?:less|lower|fewer|smaller) than|below|under|short of|低于|小于|少于|不到|不足|不满|未满|未达到?|没有?达到|达不到'
  ">": '(?:greater|more|higher|better) than|above|over|exceeds?|高于|大于|多于|超过'
  "!=": 'not equal to|不等于'
  "==": 'equals?(?: to)?|exactly|等于'
after_number:
  ">=": '(?:or|and) (?:more|higher|above|better|over|up|greater)|[或及]?以上|或更高|\+'
  "<=": '(?:or|and) (?:less|lower|below|under|fewer)|[或及]以下|以内|或更低'
  "<": '以下'

# Other words for the variables that a mode has.
synonyms:
  score: 'scores?d?|scoring|rating|rated|grade|分数|评分|得分|打分|总分|分值|(?<=\d)\s*分(?!钟)'
  confidence: 'confidence|confident|certainty|置信度|可信度|信心|把握'
  round: 'rounds?|turns?|轮数|轮次|回合数?|轮'
  iteration: 'iterations?|steps?|rounds?|turns?|calls?|迭代次数|迭代|步数|轮数|次数|步|轮|次'

limit: 'max[_ ]?(?:imum )?(?:number of )?(?:rounds?|iterations?|turns?|steps?)|(?:round|iteration|turn|step)s? (?:limit|cap|(?:are |is )?(?:exhausted|used up))|(?:out of|all) (?:the )?(?:rounds|iterations|turns|steps)|最[大多高](?:的)?(?:轮[数次]?|回合数?|迭代(?:次数)?|次数|步数)|(?:轮[数次]|回合数?|次数|步数|迭代)(?:达到|到达|到|已达)?(?:上限|用[完尽满]|耗尽)|(?:达到|到达)上限'
# What may stand around a count of rounds without changing its meaning.
around_count: 'after|once|when|if|the|of|is|are|has|have|been|we|it|they|for|number|total|in|up|used|done|reached|completed?|passed|discussion|debate|stop|end|已经?|一?共|总|累计|用|满|完|了|到|第|个|的|之?后|时|当|如果|经过|进行|讨论|对话|辩论|发言|执行|循环|结束|停止|聊|跑|说|够|次数|即'
consensus: 'consensus|agree|unanimous|共识|一致|同意'
final_answer: 'final[_ ]answer|最终(?:的)?(?:答案|回答|答复)'
otherwise: 'otherwise|else|default|always|其他(?:情况)?|其余(?:情况)?|否则|默认|总是'

or: '\bor\b|或者是?|或是|或'
and: '\band\b|\bbut\b|\bwith\b|并且|而且|同时|以及|但是?|且|并'
negation: '\b(?:not|no|never|unless|without|cannot|except)\b|n''t|[不没未无非别]'
scale: '(?:out of|/|满分为?)\s*\d+\s*分?|\d+\s*分制|on a scale (?:of|from) \d+ to \d+'
# What a condition goes on to say should happen, which its key already decides.
consequence: '(?:\bthen\b|\botherwise\b|否则|不然|就(?![要得是]?\s*[<>=\d])|则|才).*|(?:^|(?<=,))\s*(?:replan|re-plan|plan again|try again|ask\b|pass$|重新规划|重做|通过$).*'

times: 'times?|retries|retry|attempts?|tries|次|遍'
at_most: 'at most|only|just|up to|max|no more than|最多|至多|只|仅|不超过|上限|限'
other_units: 'seconds?|secs?|s\b|ms\b|minutes?|points?|秒|毫秒|分'
never_retry: '(?:no|not|never|n''t|without) re-?tr|不要?再?重试|无需重试|不用重试'
stage_number: '(?:stage|step|阶段|步骤)\s*#?(\d+)|第\s*(\d+)\s*个?(?:阶段|步|环节)|(\d+)(?:st|nd|rd|th) (?:stage|step)'
stage_name: '(?:退回到?给?|回到|返回到?|打回到?给?)\s*([a-z][a-z0-9_-]*)|([a-z][a-z0-9_-]*)\s*阶段|(?:back|return) to (?:the )?(?:stage ([a-z][a-z0-9_-]*)|(?!previous|last|prior|preceding|earlier|same)([a-z][a-z0-9_-]*)(?: stage|$))'

numbers:
  {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11,
   twelve: 12, fifteen: 15, twenty: 20, half: 0.5, twice: 2 times, thrice: 3 times, 一半: 0.5,
   first stage: stage 1, second stage: stage 2, third stage: stage 3, fourth stage: stage 4, fifth stage: stage 5}
