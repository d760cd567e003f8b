# What the team says when there is no model. zh-Hant is converted from zh-Hans unless it is given.

# Regular expressions, matched against the message in lower case and Simplified characters, with punctuation as spaces.
intents:
  greeting:
    - ^((你|您|大家|早上|上午|下午|晚上)好[啊呀]?|在[吗么]|喺唔喺度|有人[吗么]|早晨|哈[喽啰罗]|嗨|喂|我?想?咨询一?下|我又?回来了|hi|hello|hey|there|again|good (morning|afternoon|evening)|i ?a?m back|help| )*$
  thanks:
    - ^((非常|太)?(谢谢|多谢|感谢|唔该)[你您晒啦了]?|好的?|明白了?|知道了|收到|再见|拜拜|thanks?( you)?|many|a lot|(very|so) much|ok(ay)?|great|got it|(good)?bye| )+$
  who:
    - 你是(谁|真人|人|机器人|ai)|你系(边个|真人|咪真人|咪ai)|你(能|可以)(做|帮我做?)些?(什么|乜)
    - \b(who are you|what (else )?can you do|are you (a |an )?(real|human|person|bot|robot|ai)\b)
  person:
    - 转人工|^(有没有|有|我?要|找)?人工吗?$|人工(客服|服务|顾问)|(找|要|想|揾|搵|联系|跟|同|和).{0,3}真人
    - (^|我)[想要](找|揾|搵|联系|约|跟|同|和).{0,2}(顾问|客服)|(请|让|叫).{0,4}(联系|联络|回电给?)我|留[个下低]?(电话|微信|联系方式)
    - \b(speak|talk|chat) (to|with) (a |an |some )?(real )?(human|person|someone|somebody|consultant|adviser|advisor|staff)\b
    - ^(a )?(human|real person)( please)?$|\b(please|someone|you) (call|contact) me\b
  contact:
    - (你们|你哋|贵司|贵公司|你)(公司)?[的嘅]?(微信|电话|邮箱|电邮|联系方式|联络方法|(工作|营业|上班|办公)时间|几点|地址|在哪|喺边)|(怎么|如何|点样?)(联系|联络)你|加个?微信
    - \byour (firm s |office |opening |working )?(wechat|phone|number|email|contact|hours|address)\b|\b(contact|reach|call) (you|your firm)\b
  booking:
    - (预约|约个?时间).{0,4}(咨询|顾问|面谈|见面|你们|你哋)|^(我?[想要]|怎么|如何|点样?|可以|能)?预约[吗么]?$
    - \b(book|schedule|arrange) (a |an )?(consultation|meeting|call)\b|\bappointment with (you|a consultant|an advis[eo]r)\b
    - ^(can i |how (do|can) i |i want to |i d like to )?(book|make) an appointment$
  price:
    - (你们|你哋|贵司|贵公司).{0,6}(收费|价格|价钱|多少钱|几多?钱|点收)|付费评估|(服务|咨询|评估)费
    - \bpaid assessment\b|\byour (\w+ )?(fees?|prices?|rates)\b|\byou charge\b
  # Which of all the schemes.
  options:
    - (申请|适合|符合|走|办|选)(哪|边个|边啲|什么(计划|签证|条件)|乜|咩)|(哪|边|什么).{0,6}(适合|啱)我|有(什么|哪些|乜|咩)(办法|途径|方法|方式|选择|路)
    - 我的(情况|条件|资格|结果)|我嘅(情况|条件|资格)|评估(一下|下|结果|我)|帮我(评估|看看|睇)|还差(什么|多少)|争(乜|几多)|下一步
    - ^(那|咁)?我(符不?符?合|够不?够?|有没?有?|有冇|合)(条件|资格|要求|格)?[吗么]?$|^(那|咁)?我(能|可以?)(不能|不可以|唔可以)?(申请|办)[吗么]?$
    - \b(which|what) (\w+ )?(schemes?|visas?|routes?|programmes?|programs?|options?)\b.*\b(i|me|we|us)\b
    - \b(assess me|my (assessment|eligibility|options|results?)|what (am i missing|should i do next)|where do i stand)\b
    - \bwhat (can|could|do|am) i (apply|qualify|eligible)\b|^(so )?(am i eligible|do i qualify|can i apply)$
  # Whether this person can.
  eligibility:
    - 我.{0,40}(符不?符?合|合唔合|够[不唔]?够?(资格|格|条件|分|申请)|有没?有?资格|有冇资格|[能可](不[能可]|唔可)?以?(申请|办|走|报)|适合)
    - \b(am i|are we|would i be|i am|i m) (\w+ )?(eligible|qualified)\b|\b(do|would|will|whether|if) (i|we) (\w+ )?(qualify|meet)\b
    - (能|可以)(申请|办)[吗么]|(能不能|可不可以|可唔可以)(申请|办)
    - \b(can|could|should) (i|we) (\w+ )?(apply|get the)\b|\bopen to me\b
  # What the holder of a visa is given their own dates for.
  own_stay:
    - 续签|续期|延期|到期|永居|永久性?居
    - \b(renew\w*|extend|extension|expir\w+|permanent residen\w+|pr|right of abode)\b
  example:
    - 案例|个案|示例|例子|(像|和|跟|同)我(一样|类似|差不多|咁)
    - \b(examples?|illustrations?|case stud(y|ies)|(any|similar|past) cases|(people|someone|anyone) like me)\b
  # A person should look at it.
  trouble:
    - 我.{0,12}(被拒|拒签|逾期|过期|案底|犯罪记录|刑事记录)
    - \b(i|my)\b.{0,30}\b((was|been|got) (refused|rejected)|overstayed|expired|convicted|conviction|criminal record)\b
  # Subjects that share words with the articles. Only a passage that is itself about one is quoted for it.
  # Words round a subject that ask only what it is.
  definition:
    - ^(什么是|啥是|咩係|咩系|介绍一?下|what is( an?| the)?|what s( an?| the)?|tell me about( an?| the)?) ?
    - ' ?([是係系](什么|啥|咩|乜)(嚟|来)?)$'
  elsewhere:
    - (移民|移居)(去|到)?(美国|加拿大|英国|澳洲|澳大利亚|新西兰|新加坡|日本|欧洲)|(申请|办理?|拿|攞)(美国|加拿大|英国|澳洲|新加坡|日本)(绿卡|签证|永居)
    - 所得税|薪俸税|利得税|税率|交多少税|房价|房租|申请学校|插班
    - \b(move|moving|emigrate|immigrate|migrate) to (the )?(us|usa|united states|canada|uk|australia|new zealand|singapore|japan|europe)\b
    - \b(get|apply for) an? (us|american|canadian|uk|australian|schengen) (green card|visa)\b|\b(income|salaries|profits) tax\b|\btax rates?\b

schemes:
  TTPS_A: ['(高[才材]|高端人才|ttps|top talent)(?!.*([bc] ?类|(category|cat) [bc]\b))|(?<![a-z])a ?类|(category|cat) a\b']
  TTPS_B: ['(高[才材]|高端人才|ttps|top talent)(?!.*([ac] ?类|(category|cat) [ac]\b))|(?<![a-z])b ?类|(category|cat) b\b']
  TTPS_C: ['(高[才材]|高端人才|ttps|top talent)(?!.*([ab] ?类|(category|cat) [ab]\b))|(?<![a-z])c ?类|(category|cat) c\b']
  QMAS_GENERAL: ['优[才材]|优秀人才|qmas|quality migrant']
  GEP: ['(?<!技术)专才|一般就业|工作签|(?<![a-z])gep(?![a-z])|general employment|(work|employment) visa']
  ASMTP: ['(?<!技术)专才|内地人才|工作签|asmtp|(work|employment) visa']
  IANG: ['(?<![a-z])iang|非本地毕业生|留学移民']
  TECHTAS: ['科技人才|techtas|technology talent']
  CIES: ['投资移民|资本投资|(?<![a-z])cies|capital investment|invest(ment|or) (visa|immigration|route|scheme)']

# By the values of the profile's `current_visa`. A cue finds the visa in a message, and in a passage's `applies_to`.
visas:
  ttps: {name: {en: TTPS, zh-Hans: 高才通}, cue: '高[才材]|高端人才|ttps|top talent|(?<![a-z])[abc] ?类|(category|cat) [abc]\b'}
  qmas: {name: {en: QMAS, zh-Hans: 优才}, cue: '优[才材]|优秀人才|qmas|quality migrant'}
  gep: {name: {en: GEP, zh-Hans: 一般就业政策}, cue: '一般就业|工作?签|(?<![a-z])gep(?![a-z])|general employment|(work|working|employment|sponsored) (visa|permit)'}
  asmtp: {name: {en: ASMTP, zh-Hans: 专才}, cue: '(?<!技术)专才|内地人才|工作?签|asmtp|(work|working|employment|sponsored) (visa|permit)'}
  iang: {name: {en: IANG, zh-Hans: IANG}, cue: '(?<![a-z])iang|非本地毕业生'}
  techtas: {name: {en: TechTAS, zh-Hans: 科技人才入境计划}, cue: '科技人才|techtas|technology talent'}
  cies: {name: {en: New CIES, zh-Hans: 投资移民}, cue: '投资移民|资本投资|(?<![a-z])cies|capital investment|investor|investment (scheme|immigration)'}
  dependant: {name: {en: dependant visa, zh-Hans: 受养人签证}, cue: '受养人|depend[ae]nt'}
  student: {name: {en: student visa, zh-Hans: 学生签证}, cue: '学生|在读|读[研硕博]|student'}
  entrepreneur: {name: {en: entrepreneur visa, zh-Hans: 企业家签证}, cue: '企业家|创业签|entrepreneur|(investment|business) visa'}
  technical_stream: {name: {en: Technical Professionals Stream, zh-Hans: 技术专才}, cue: '技术专才|technical professionals'}
  assg: {name: {en: ASSG, zh-Hans: 第二代计划}, cue: '第二代|assg|second generation'}
  vpas: {name: {en: VPAS, zh-Hans: 职专毕业生留港计划}, cue: '职专|vpas'}
  training: {name: {en: training visa, zh-Hans: 受训签证}, cue: '受训|培训签|training visa|trainee'}
  working_holiday: {name: {en: working holiday, zh-Hans: 工作假期}, cue: '工作假期|打工度假|working holiday'}
  visitor: {name: {en: visitor, zh-Hans: 访客}, cue: '访客|游客|旅[游行]签|商务签|探亲|visitor|tourist'}

# Where a wrong passage could lead a client into an offence or cost them years. People tell these with their family,
# employer and scheme around them, which outweigh the point in a search. A situation is told by a risk of risks.yaml, or by
# every `when` matching and not `unless`. The first leads with the passage of its heading.
# With `or_its_article`, a narrower passage of the same article leads if search ranks it first.
situations:
  expired:
    told_by: expired
    heading:
      en: My visa has already expired. What should I do, and is there a grace period?
      zh-Hans: 签证已经过期了怎么办？有宽限期吗？
    or_its_article: true
  refused:
    told_by: refused
    heading:
      en: My visa application was refused. Can I appeal or ask for reconsideration?
      zh-Hans: 签证申请被拒了怎么办？可以上诉或要求重新考虑吗？
    or_its_article: true
  renewal_pending:
    told_by:
      when:
        - \b(renewal|extension)\b|续签|续期|延期
        - \b(pending|in process|being processed|still (processing|waiting)|not (yet )?(been )?approved|no (news|decision|result))\b|没批|未批|没下来|没消息|没结果|审批中|还在[等审]|等紧
        - \b(expir\w+|ends|runs out|leave|keep working)\b|到期|过期|离[开港境]
      unless: \bhow early\b|提前多久
    heading:
      en: Can I stay and work if my visa expires while the renewal is pending?
      zh-Hans: 签证到期时续签还没批下来，可以继续留在香港和上班吗？
  mainland_parents:
    told_by:
      when:
        - &settled
          - \b(i am|i m|we are|i have|i hold|i ve got|i got|i became|as|(husband|wife|spouse|son|daughter) (is|has))( \w+){0,4} (permanent residen\w+|pr|right of abode|hongkonger|hong kong citizen)\b
          - (是|系|有|拿[了到]|攞[咗到]|转[了咗])了?(香港)?(永居|永久性?居民|三粒星|香港人)|嫁给?了?香港人|^(香港)?永居
        - &mainland
          - \b(mainland|china|hukou|shenzhen|guangzhou|guangdong|shanghai|beijing)\b
          - 内地|大陆|国内|户口|老家|乡下|深圳|广州|广东|上海|北京
        - \b(parents?|mother|father|mum|mom|dad)\b|父母|[爸妈]|[父母]亲|老人|老豆
      unless: &about_oneself \b(give up|cancel|lose|born|cies|one way permit|resident of (?!hong|hk))|注销|保留|失去|出生|单程证
    heading:
      en: As a permanent resident, can I bring my parents from the Mainland?
      zh-Hans: 香港永居可以把内地的父母接来定居吗？
  mainland_spouse_or_child:
    told_by:
      when:
        - *settled
        - *mainland
        - \b(wife|husband|spouse|marr(y|ied)|child|children|son|daughter)\b|老[婆公]|配偶|妻子|丈夫|太太|结婚|嫁|孩子|子女|儿子|女儿
      unless: *about_oneself
    heading:
      en: Can a permanent resident sponsor a spouse or child who lives in the Mainland?
      zh-Hans: 香港永居可以担保内地的配偶或子女来港吗？
  seven_years_across_visas:
    told_by:
      when:
        - - \b(switch|chang|mov|convert|transfer)\w* (\w+ ){0,4}to (an? |the )?(\w+ )?(visa|gep|asmtp|iang|ttps|qmas|top talent)\b
          - (转|换|改)(成|为|做|到|去)?([高优专]才|iang|工作?签|受养人|学生签|签证|身份)
        - \b((seven|7) years?|permanent residen\w+|pr|right of abode|years (still )?count)\b|[七7]年|永居|(时间|年).{0,3}[算计]
      unless: \bgap\b|\bfrom (abroad|overseas)\b|断签|空档
    heading:
      en: Do the 7 years for permanent residence restart if I switch from one visa to another?
      zh-Hans: 中途改变签证类别，永居的7年要重新计算吗？
  starting_before_approval:
    told_by:
      when:
        - - \b(start\w*|begin|join\w*|onboard\w*|work(ing)? (for|at|while))\b
          - 入职|上班|返工|开工|先去
        - - \b(new|next|another|different) (job|employer|company|firm)\b|\b(chang|switch)\w* (of )?(jobs?|employers?|compan\w+|sponsor\w*)|\btransfer\b|\bwhile( \w+){0,3} application\b
          - 新(公司|雇主|工作|东家)|另一[家间]|[换转][了咗]?(工作|工(?!作?签)|公司|雇主)|跳槽
        - - \b(before|pending|wait\w*|without|until|not (yet )?approved|being processed)\b
          - 之前|[没未]批|没下来|等审批|没(告诉|通知|申请)
      unless: \bown (company|business)\b|\b(renew\w*|extension)\b|续签
    heading:
      en: Can I change jobs, and start at the new company before Immigration approves?
      zh-Hans: 换工作要入境处批准吗？获批之前可以先到新公司上班吗？
  side_work_on_a_work_visa:
    told_by:
      when:
        - \b(i am|i m|i have|i hold) (here )?(on )?(an? |the )?(work|employment|gep|asmtp)\b|我[是系]?(持|拿)?(专才|工作?签)
        - \b(freelanc\w+|moonlight\w*|side (job|work|business|hustle|gig)|second job)\b|副业|私活|兼职
      unless: \b(can|may) (she|he|my)\b|(她|他|老[婆公]|太太|先生|配偶)(可以|能)
    heading:
      en: Can I take a second job, work part-time or freelance on my visa?
      zh-Hans: 我的签证可以做兼职、副业或接私活吗？
  job_ended:
    told_by:
      when:
        - - \b(redundan\w+|laid off|downsiz\w+|retrench\w+|layoffs?|fired|sacked|dismissed|let (me )?go|terminated|resign\w*|quit\w*|los[et] my job)\b
          - 裁员|被.{0,3}[裁炒]|裁[撤了掉]|解雇|辞退|开除|炒[咗鱿]|失业|[辞离]咗?职|裸辞|倒闭|执笠|走人|被优化
        - \b(visas?|stay|leave|gep|asmtp)\b|签|专才|留在?香?港|离[开港境]
      unless:
        - \b(renew\w*|apply(ing)? for|eligible|qualify|documents?|letter)\b|续|申请|材料|证明
        - \b((move|come|relocate) to|which visa|what visa)\b|想[去来到]香港|(什么|哪种)签证
    heading:
      en: I have lost my job or resigned. Is my visa cancelled, and must I leave Hong Kong?
      zh-Hans: 被裁员或辞职后签证还有效吗？必须离开香港吗？
    or_its_article: true
  side_work:
    told_by:
      when:
        - - \b(side (job|work|business|hustle|gig|income)|on the side|second job|moonlight\w*|extra (money|income|cash))\b
          - \b(do|take|work|some|a) (freelanc\w+|part time)\b
          - 副业|私活|外快|秘捞|炒散|两份工|(做|找|干|搞|打)[个份点些啲]?兼职|[以能]兼职
      unless: \b(count\w*|experience|renew\w*|degree|master s|course|programme|student|is there a visa|which visa)\b|算|计唔计|经验|续|学生|在读
    heading:
      en: Can I take a second job, work part-time or freelance on my visa?
      zh-Hans: 我的签证可以做兼职、副业或接私活吗？
    or_its_article: true

welcome:
  en: |-
    Hello. I can look up the rules of Hong Kong's admission schemes for you, each with its source and date. You could ask:

    - What are the ways to move to Hong Kong?
    - What are the requirements for TTPS Category B?
    - How much are the government fees?
  zh-Hans: |-
    你好！我可以为你查找香港各项入境计划的规则，并注明来源和日期。你可以这样问：

    - 移居香港有哪些途径？
    - 高才通B类有什么条件？
    - 政府收费是多少？
welcome_back:
  en: Hello again. I still have the facts that you gave. Ask "Which schemes can I apply for?" to see where you stand, or ask about any rule.
  zh-Hans: 欢迎回来！你之前提供的资料还在。可以问“我可以申请哪些计划？”查看评估结果，也可以直接问任何一项规则。
thanks:
  en: You are welcome to ask again at any time.
  zh-Hans: 好的，有其他问题随时再问。
who:
  en: I am an automated assistant, not a person. I quote our articles on Hong Kong's admission schemes, and check your facts against the published criteria. Write "talk to a person" if you would like one.
  zh-Hans: 我是自动答复助手，不是真人。我可以引用香港各项入境计划的资料，也可以按已公布的条件核对你的情况。如需真人接待，请输入“转人工”。
person_asked:
  en: I have asked for a colleague, who will write in this conversation.
  zh-Hans: 我已通知同事，他们会在这个对话里回复你。
contact:
  en: "You can reach us here:"
  zh-Hans: 我们的联系方式如下：
no_contact:
  en: I have no contact details to give. Write "talk to a person", and I will ask a colleague to answer you here.
  zh-Hans: 我这里没有可以提供的联系方式。你可以输入“转人工”，我会请同事在这里回复你。
details:
  wechat: {en: WeChat, zh-Hans: 微信}
  phone: {en: Phone, zh-Hans: 电话}
  email: {en: Email, zh-Hans: 邮箱, zh-Hant: 電郵}
  hours: {en: Hours, zh-Hans: 工作时间}
  booking_url: {en: Book a meeting, zh-Hans: 预约咨询}
booking:
  en: "To meet one of our consultants, choose a time here: <{value}>"
  zh-Hans: 如需与我们的顾问面谈，可在这里选择时间：<{value}>

price:
  en: '{product} costs {price}. It is optional, and apart from the government''s fees. To order it, write "talk to a person".'
  zh-Hans: "{product}的价格为{price}，属于自选服务，不含政府收费。如需购买，请输入“转人工”。"
see_a_person:
  en: A case like this is best looked at by a consultant. Write "talk to a person" if you would like one.
  zh-Hans: 这类情况最好由顾问具体判断。如有需要，请输入“转人工”。

# What is searched for when the question is which scheme to choose.
overview:
  en: What are the ways to move to Hong Kong, and which scheme suits me?
  zh-Hans: 移居香港有哪些途径？我适合哪个计划？
found:
  en: "The closest match in our sources:"
  zh-Hans: 资料库中最相关的内容：
source:
  en: Source
  zh-Hans: 来源
# Said after the source of a passage with this status.
statuses:
  secondary:
    en: not confirmed on a government page
    zh-Hans: 未经政府网页证实
  illustration:
    en: an invented example, not a real client
    zh-Hans: 虚构示例，并非真实客户
applies_to:
  en: Applies to
  zh-Hans: 适用范围
# Follows a passage that holds only for some visas, when the client has named none of them.
which_visa:
  en: This holds for {value}. Which visa do you hold, or want? The answer may differ for another.
  zh-Hans: 以上内容适用于{value}。你持有或想申请哪种签证？其他签证的答案可能不同。
other_visa:
  en: This holds for {value}, and may not hold for your visa.
  zh-Hans: 以上内容适用于{value}，未必适用于你的签证。
other_language:
  en: "The closest match in our sources is in Chinese:"
  zh-Hans: 资料库中最相关的内容只有英文版：
related:
  en: "You could also ask:"
  zh-Hans: 你还可以问：
not_found:
  en: I found nothing in our sources that clearly answers that, so I will not guess.
  zh-Hans: 资料库中没有找到能明确回答这个问题的内容，我不作猜测。
nearest:
  en: "If you mean one of these, ask it and I will quote the answer:"
  zh-Hans: 如果你想问的是以下问题之一，请把它发给我：
ask_again:
  en: Our sources cover Hong Kong's admission schemes, work and study, dependants, renewal, refusals, permanent residence and government fees. Try naming the scheme and the point, such as "TTPS renewal", or write "talk to a person".
  zh-Hans: 资料涵盖香港各项入境计划、工作与就读、受养人、续签、被拒、永久居留和政府收费。你可以写明计划名称和想了解的事项再问，例如“高才通续签”，或输入“转人工”。
search_failed:
  en: I cannot search our sources just now. Please ask again in a moment.
  zh-Hans: 暂时无法查询资料库，请稍后再问。

use_the_form:
  en: To see which schemes' criteria you meet, fill in the eligibility form. Leave blank whatever you do not know.
  zh-Hans: 想知道自己符合哪些计划的条件，请填写资格评估表，不清楚的项目可以留空。
confirm_in_the_form:
  en: I have put the details from your message into the eligibility form. Please open it and confirm them; they are not saved or assessed until you do.
  zh-Hans: 我已把你消息里的资料填入资格评估表，请打开核对；你确认之后才会保存并用于评估。
from_saved_facts:
  en: Only your saved facts were used, not any in this message. To add or change one, use the eligibility form.
  zh-Hans: 评估只依据你已保存的资料，不包括这条消息里的内容。如需补充或修改，请填写资格评估表。
your_position:
  en: Where you stand
  zh-Hans: 你的情况
see_all:
  en: Ask "Which schemes can I apply for?" for the full assessment, with its sources.
  zh-Hans: 问“我可以申请哪些计划？”可以查看完整评估及来源。
facts_left_out:
  en: "I could not use what is saved for these, so please answer them again: {value}"
  zh-Hans: 以下问题已保存的答案无法使用，请重新填写：{value}
assessment_failed:
  en: I cannot check your saved facts just now. Please ask again in a moment.
  zh-Hans: 暂时无法核对你保存的资料，请稍后再问。
not_saved:
  en: These facts could not be saved, so you may be asked for them again.
  zh-Hans: 这些资料未能保存，之后可能需要再次提供。

# WhatsApp and WeChat have no form, so these replace the lines of the same names.
in_a_chat_app:
  use_the_form:
    en: To have your own case assessed, write "talk to a person".
    zh-Hans: 如需评估你自己的情况，请输入“转人工”。
  confirm_in_the_form:
    en: I cannot save or assess the details in your message. Write "talk to a person", and a colleague will look at them.
    zh-Hans: 我无法保存或评估你消息里的资料。请输入“转人工”，同事会为你查看。
  from_saved_facts:
    en: Only your saved facts were used, not any in this message. If one has changed, write "talk to a person".
    zh-Hans: 评估只依据你已保存的资料，不包括这条消息里的内容。如资料有变，请输入“转人工”。
