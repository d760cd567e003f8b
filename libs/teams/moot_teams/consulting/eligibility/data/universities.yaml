# The aggregate list of eligible universities for the Top Talent Pass Scheme.
#
# The official list is https://www.immd.gov.hk/pdf/aggregate_list.pdf. This copy follows a third party's extraction
# of it, dated 2026-11-05:
# https://github.com/Massimilianocori/copertine-libri/blob/40ea0ab0b071834387010094be3204b5d5aaa7f2/visaincome/dati/top_university.json
# Aliases, and the Chinese names of institutions outside China, are model-written from common usage.
#
# Only a whole name matches. Script, case, accents and punctuation are ignored, so an alias is written once.
effective: 2026-01-01
# Guards against a line lost in editing.
count: 200

listed:
  Chinese Mainland:
    - en: Tsinghua University
      zh-Hans: 清华大学
      zh-Hant: 清華大學
      aliases: [清华, Tsinghua, 北京清华大学]
    - en: Peking University
      zh-Hans: 北京大学
      zh-Hant: 北京大學
      aliases: [北大, PKU, Beijing University]
    - en: Fudan University
      zh-Hans: 复旦大学
      zh-Hant: 復旦大學
      aliases: [复旦, Fudan]
    - en: Zhejiang University
      zh-Hans: 浙江大学
      zh-Hant: 浙江大學
      aliases: [浙大, ZJU]
    - en: Shanghai Jiao Tong University
      zh-Hans: 上海交通大学
      zh-Hant: 上海交通大學
      aliases: [上海交大, 上交, 上交大, SJTU]
    - en: University of Science and Technology of China
      zh-Hans: 中国科学技术大学
      zh-Hant: 中國科學技術大學
      aliases: [中科大, 中国科大, 中国科技大学, USTC]
    - en: Sun Yat-sen University
      zh-Hans: 中山大学
      zh-Hant: 中山大學
      aliases: [SYSU, 广州中山大学]
    - en: Nanjing University
      zh-Hans: 南京大学
      zh-Hant: 南京大學
      aliases: [NJU]
    - en: Huazhong University of Science and Technology
      zh-Hans: 华中科技大学
      zh-Hant: 華中科技大學
      aliases: [华科, 华中科大, 华科大]
    - en: Wuhan University
      zh-Hans: 武汉大学
      zh-Hant: 武漢大學
      aliases: [武大, WHU]
    - en: Xi'an Jiaotong University
      zh-Hans: 西安交通大学
      zh-Hant: 西安交通大學
      aliases: [西安交大, XJTU]
    - en: Harbin Institute of Technology
      zh-Hans: 哈尔滨工业大学
      zh-Hant: 哈爾濱工業大學
      aliases: [哈工大]
    - en: Central South University
      zh-Hans: 中南大学
      zh-Hant: 中南大學
    - en: Sichuan University
      zh-Hans: 四川大学
      zh-Hant: 四川大學
      aliases: [川大]
    - en: Beihang University
      zh-Hans: 北京航空航天大学
      zh-Hant: 北京航空航天大學
      aliases: [北航, BUAA, Beihang, Beijing University of Aeronautics and Astronautics]
    - en: Southeast University
      zh-Hans: 东南大学
      zh-Hant: 東南大學
    - en: Beijing Institute of Technology
      zh-Hans: 北京理工大学
      zh-Hant: 北京理工大學
      aliases: [北理工, 北理]
    - en: Tongji University
      zh-Hans: 同济大学
      zh-Hant: 同濟大學
      aliases: [同济, Tongji]
    - en: Renmin University of China
      zh-Hans: 中国人民大学
      zh-Hant: 中國人民大學
      aliases: [人大, 人民大学, Renmin University]
    - en: Beijing Normal University
      zh-Hans: 北京师范大学
      zh-Hant: 北京師範大學
      aliases: [北师大, 北京师大]
    - en: Nankai University
      zh-Hans: 南开大学
      zh-Hant: 南開大學
      aliases: [南开, Nankai]
    - en: Tianjin University
      zh-Hans: 天津大学
      zh-Hant: 天津大學
      aliases: [天大]
    - en: University of Chinese Academy of Sciences
      zh-Hans: 中国科学院大学
      zh-Hant: 中國科學院大學
      aliases: [国科大, 中科院大学, UCAS]
  Hong Kong:
    - en: University of Hong Kong
      zh-Hans: 香港大学
      zh-Hant: 香港大學
      aliases: [港大, HKU, Hong Kong University]
    - en: Chinese University of Hong Kong
      zh-Hans: 香港中文大学
      zh-Hant: 香港中文大學
      aliases: [港中文, 港中大, 香港中大, CUHK]
    - en: Hong Kong University of Science and Technology
      zh-Hans: 香港科技大学
      zh-Hant: 香港科技大學
      aliases: [港科大, 港科, 香港科大, HKUST]
    - en: City University of Hong Kong
      zh-Hans: 香港城市大学
      zh-Hant: 香港城市大學
      aliases: [港城大, 城大, 香港城大, CityU, CityUHK]
    - en: Hong Kong Polytechnic University
      zh-Hans: 香港理工大学
      zh-Hant: 香港理工大學
      aliases: [港理工, 理大, 香港理工, PolyU]
  Taiwan:
    - en: National Taiwan University
      zh-Hans: 国立台湾大学
      zh-Hant: 國立台灣大學
      aliases: [台湾大学, 台大]
  Argentina:
    - en: Universidad de Buenos Aires
      zh-Hans: 布宜诺斯艾利斯大学
      zh-Hant: 布宜諾斯艾利斯大學
      aliases: [University of Buenos Aires]
  Australia:
    - en: University of Melbourne
      zh-Hans: 墨尔本大学
      zh-Hant: 墨爾本大學
      aliases: [墨大, UniMelb, Melbourne University]
    - en: University of Sydney
      zh-Hans: 悉尼大学
      zh-Hant: 悉尼大學
      aliases: [雪梨大学, USYD, Sydney University]
    - en: University of Queensland
      zh-Hans: 昆士兰大学
      zh-Hant: 昆士蘭大學
      aliases: [UQ]
    - en: Monash University
      zh-Hans: 蒙纳士大学
      zh-Hant: 蒙納士大學
      aliases: [莫纳什大学, 蒙纳许大学, Monash]
    - en: Australian National University
      zh-Hans: 澳大利亚国立大学
      zh-Hant: 澳大利亞國立大學
      aliases: [澳洲国立大学, 澳国立, ANU]
    - en: University of New South Wales
      zh-Hans: 新南威尔士大学
      zh-Hant: 新南威爾士大學
      aliases: [新南威尔斯大学, UNSW, UNSW Sydney]
    - en: University of Western Australia
      zh-Hans: 西澳大学
      zh-Hant: 西澳大學
      aliases: [西澳大利亚大学, 西澳洲大学, UWA]
    - en: University of Adelaide
      zh-Hans: 阿德莱德大学
      zh-Hant: 阿德萊德大學
      aliases: [阿德雷德大学, 阿得雷德大学]
    - en: University of Technology Sydney
      zh-Hans: 悉尼科技大学
      zh-Hant: 悉尼科技大學
      aliases: [雪梨科技大学, UTS]
    - en: Adelaide University
      zh-Hans: 阿德莱德大学（合并后）
      zh-Hant: 阿德萊德大學（合併後）
  Austria:
    - en: University of Vienna
      zh-Hans: 维也纳大学
      zh-Hant: 維也納大學
      aliases: [Universität Wien]
  Belgium:
    - en: KU Leuven
      zh-Hans: 荷语鲁汶大学
      zh-Hant: 荷語魯汶大學
      aliases: [鲁汶大学, Katholieke Universiteit Leuven]
    - en: Ghent University
      zh-Hans: 根特大学
      zh-Hant: 根特大學
      aliases: [Universiteit Gent, UGent]
  Brazil:
    - en: University of São Paulo
      zh-Hans: 圣保罗大学
      zh-Hant: 聖保羅大學
      aliases: [Universidade de São Paulo]
  Canada:
    - en: University of Toronto
      zh-Hans: 多伦多大学
      zh-Hant: 多倫多大學
      aliases: [多大, UofT]
    - en: University of British Columbia
      zh-Hans: 不列颠哥伦比亚大学
      zh-Hant: 不列顛哥倫比亞大學
      aliases: [英属哥伦比亚大学, 卑诗大学, UBC]
    - en: McGill University
      zh-Hans: 麦吉尔大学
      zh-Hant: 麥吉爾大學
      aliases: [麦基尔大学, McGill]
    - en: McMaster University
      zh-Hans: 麦克马斯特大学
      zh-Hant: 麥克馬斯特大學
      aliases: [麦马士达大学, McMaster]
    - en: University of Montreal
      zh-Hans: 蒙特利尔大学
      zh-Hant: 蒙特利爾大學
      aliases: [蒙特娄大学, Université de Montréal]
    - en: University of Alberta
      zh-Hans: 阿尔伯塔大学
      zh-Hant: 阿爾伯塔大學
      aliases: [亚伯达大学, 阿尔伯特大学]
  Chile:
    - en: Pontificia Universidad Católica de Chile
      zh-Hans: 智利天主教大学
      zh-Hant: 智利天主教大學
      aliases: [Pontifical Catholic University of Chile]
  Denmark:
    - en: University of Copenhagen
      zh-Hans: 哥本哈根大学
      zh-Hant: 哥本哈根大學
      aliases: [Københavns Universitet]
    - en: Technical University of Denmark
      zh-Hans: 丹麦技术大学
      zh-Hant: 丹麥技術大學
      aliases: [丹麦科技大学, Danmarks Tekniske Universitet]
    - en: Aarhus University
      zh-Hans: 奥胡斯大学
      zh-Hant: 奧胡斯大學
  Finland:
    - en: University of Helsinki
      zh-Hans: 赫尔辛基大学
      zh-Hant: 赫爾辛基大學
  France:
    - en: Sorbonne University
      zh-Hans: 索邦大学
      zh-Hant: 索邦大學
      aliases: [Sorbonne Université]
    - en: Université Paris Cité
      zh-Hans: 巴黎西岱大学
      zh-Hant: 巴黎西岱大學
      aliases: [Université de Paris, Paris Cité University]
    - en: Université Paris-Saclay
      zh-Hans: 巴黎萨克雷大学
      zh-Hant: 巴黎薩克雷大學
      aliases: [Paris-Saclay University, Paris-Saclay]
    - en: Université PSL
      zh-Hans: 巴黎文理研究大学
      zh-Hant: 巴黎文理研究大學
      aliases: [PSL, PSL University, Paris Sciences et Lettres, 巴黎文理大学]
    - en: Institut Polytechnique de Paris
      zh-Hans: 巴黎理工学院
      zh-Hant: 巴黎理工學院
      aliases: [IP Paris, Polytechnic Institute of Paris]
  Germany:
    - en: Ludwig-Maximilians-Universität München
      zh-Hans: 慕尼黑大学
      zh-Hant: 慕尼黑大學
      aliases: [LMU Munich, LMU München, University of Munich, Ludwig Maximilian University of Munich]
    - en: Heidelberg University
      zh-Hans: 海德堡大学
      zh-Hant: 海德堡大學
      aliases: [Universität Heidelberg, University of Heidelberg]
    - en: Technical University of Munich
      zh-Hans: 慕尼黑工业大学
      zh-Hant: 慕尼黑工業大學
      aliases: [TUM, TU Munich, Technische Universität München]
    - en: Humboldt-Universität zu Berlin
      zh-Hans: 柏林洪堡大学
      zh-Hant: 柏林洪堡大學
      aliases: [洪堡大学, Humboldt University of Berlin]
    - en: Freie Universität Berlin
      zh-Hans: 柏林自由大学
      zh-Hant: 柏林自由大學
      aliases: [Free University of Berlin, FU Berlin]
    - en: RWTH Aachen University
      zh-Hans: 亚琛工业大学
      zh-Hant: 亞琛工業大學
      aliases: [RWTH, RWTH Aachen]
    - en: University of Tübingen
      zh-Hans: 图宾根大学
      zh-Hant: 圖賓根大學
      aliases: [蒂宾根大学, 杜宾根大学, Universität Tübingen, University of Tuebingen]
    - en: Charité - Universitätsmedizin Berlin
      zh-Hans: 柏林夏里特医学院
      zh-Hant: 柏林夏裏特醫學院
      aliases: [Charité]
    - en: University of Bonn
      zh-Hans: 波恩大学
      zh-Hant: 波恩大學
      aliases: [波昂大学, Universität Bonn]
    - en: Karlsruhe Institute of Technology
      zh-Hans: 卡尔斯鲁厄理工学院
      zh-Hant: 卡爾斯魯厄理工學院
      aliases: [Karlsruher Institut für Technologie]
  Ireland:
    - en: Trinity College Dublin
      zh-Hans: 都柏林圣三一学院
      zh-Hant: 都柏林聖三一學院
      aliases: [都柏林圣三一大学, 都柏林三一学院, TCD]
  Israel:
    - en: Weizmann Institute of Science
      zh-Hans: 魏茨曼科学研究所
      zh-Hant: 魏茨曼科學研究所
      aliases: [Weizmann Institute]
    - en: Technion - Israel Institute of Technology
      zh-Hans: 以色列理工学院
      zh-Hant: 以色列理工學院
      aliases: [Technion, Israel Institute of Technology]
    - en: Hebrew University of Jerusalem
      zh-Hans: 耶路撒冷希伯来大学
      zh-Hant: 耶路撒冷希伯來大學
      aliases: [希伯来大学, Hebrew University]
  Italy:
    - en: Politecnico di Milano
      zh-Hans: 米兰理工大学
      zh-Hant: 米蘭理工大學
      aliases: [PoliMi, Polytechnic University of Milan]
  Japan:
    - en: University of Tokyo
      zh-Hans: 东京大学
      zh-Hant: 東京大學
      aliases: [UTokyo, Tokyo University, Todai]
    - en: Kyoto University
      zh-Hans: 京都大学
      zh-Hant: 京都大學
    - en: Tokyo Institute of Technology
      zh-Hans: 东京工业大学
      zh-Hant: 東京工業大學
      aliases: [东工大, Tokyo Tech]
    - en: Osaka University
      zh-Hans: 大阪大学
      zh-Hant: 大阪大學
      aliases: [阪大, University of Osaka]
    - en: Tohoku University
      zh-Hans: 日本东北大学
      zh-Hant: 日本東北大學
    - en: Nagoya University
      zh-Hans: 名古屋大学
      zh-Hant: 名古屋大學
  Malaysia:
    - en: Universiti Malaya
      zh-Hans: 马来亚大学
      zh-Hant: 馬來亞大學
      aliases: [University of Malaya]
  Mexico:
    - en: Universidad Nacional Autónoma de México
      zh-Hans: 墨西哥国立自治大学
      zh-Hant: 墨西哥國立自治大學
      aliases: [UNAM, National Autonomous University of Mexico]
  Netherlands:
    - en: University of Amsterdam
      zh-Hans: 阿姆斯特丹大学
      zh-Hant: 阿姆斯特丹大學
      aliases: [Universiteit van Amsterdam]
    - en: Utrecht University
      zh-Hans: 乌得勒支大学
      zh-Hant: 烏得勒支大學
      aliases: [乌特勒支大学, Universiteit Utrecht]
    - en: Erasmus University Rotterdam
      zh-Hans: 鹿特丹伊拉斯姆斯大学
      zh-Hant: 鹿特丹伊拉斯姆斯大學
      aliases: [伊拉斯姆斯大学, 鹿特丹大学, Erasmus University]
    - en: Wageningen University & Research
      zh-Hans: 瓦赫宁根大学
      zh-Hant: 瓦赫寧根大學
      aliases: [瓦格宁根大学, Wageningen University]
    - en: Vrije Universiteit Amsterdam
      zh-Hans: 阿姆斯特丹自由大学
      zh-Hant: 阿姆斯特丹自由大學
      aliases: [VU Amsterdam]
    - en: Leiden University
      zh-Hans: 莱顿大学
      zh-Hant: 萊頓大學
      aliases: [莱登大学, Universiteit Leiden]
    - en: University of Groningen
      zh-Hans: 格罗宁根大学
      zh-Hant: 格羅寧根大學
      aliases: [Rijksuniversiteit Groningen]
    - en: Delft University of Technology
      zh-Hans: 代尔夫特理工大学
      zh-Hant: 代爾夫特理工大學
      aliases: [台夫特理工大学, TU Delft]
    - en: Hotelschool The Hague
      zh-Hans: 海牙酒店管理学院
      zh-Hant: 海牙酒店管理學院
      aliases: [海牙酒店管理大学]
  New Zealand:
    - en: University of Auckland
      zh-Hans: 奥克兰大学
      zh-Hant: 奧克蘭大學
      aliases: [Auckland University]
  Norway:
    - en: University of Oslo
      zh-Hans: 奥斯陆大学
      zh-Hant: 奧斯陸大學
  Russia:
    - en: Lomonosov Moscow State University
      zh-Hans: 莫斯科国立大学
      zh-Hant: 莫斯科國立大學
      aliases: [莫斯科大学, 莫斯科国立罗蒙诺索夫大学, Moscow State University]
  Saudi Arabia:
    - en: King Abdulaziz University
      zh-Hans: 阿卜杜勒阿齐兹国王大学
      zh-Hant: 阿卜杜勒阿齊茲國王大學
    - en: King Abdullah University of Science and Technology
      zh-Hans: 阿卜杜拉国王科技大学
      zh-Hant: 阿卜杜拉國王科技大學
      aliases: [KAUST]
    - en: King Saud University
      zh-Hans: 沙特国王大学
      zh-Hant: 沙特國王大學
    - en: King Fahd University of Petroleum & Minerals
      zh-Hans: 法赫德国王石油与矿业大学
      zh-Hant: 法赫德國王石油與礦業大學
      aliases: [KFUPM, King Fahd University]
  Singapore:
    - en: National University of Singapore
      zh-Hans: 新加坡国立大学
      zh-Hant: 新加坡國立大學
      aliases: [新国立, 新加坡国大, NUS]
    - en: Nanyang Technological University
      zh-Hans: 南洋理工大学
      zh-Hant: 南洋理工大學
      aliases: [南洋理工, 新加坡南洋理工大学, NTU Singapore]
  South Korea:
    - en: Seoul National University
      zh-Hans: 首尔大学
      zh-Hant: 首爾大學
      aliases: [首尔国立大学, 国立首尔大学]
    - en: Korea Advanced Institute of Science and Technology
      zh-Hans: 韩国科学技术院
      zh-Hant: 韓國科學技術院
      aliases: [KAIST]
    - en: Korea University
      zh-Hans: 高丽大学
      zh-Hant: 高麗大學
    - en: Yonsei University
      zh-Hans: 延世大学
      zh-Hant: 延世大學
      aliases: [Yonsei]
    - en: Pohang University of Science and Technology
      zh-Hans: 浦项科技大学
      zh-Hant: 浦項科技大學
      aliases: [浦项工科大学, POSTECH]
    - en: Sungkyunkwan University
      zh-Hans: 成均馆大学
      zh-Hant: 成均館大學
      aliases: [SKKU]
  Spain:
    - en: University of Barcelona
      zh-Hans: 巴塞罗那大学
      zh-Hant: 巴塞羅那大學
      aliases: [巴塞隆纳大学, Universitat de Barcelona]
  Sweden:
    - en: Karolinska Institute
      zh-Hans: 卡罗林斯卡学院
      zh-Hant: 卡羅林斯卡學院
      aliases: [卡罗林斯卡医学院, Karolinska Institutet]
    - en: Lund University
      zh-Hans: 隆德大学
      zh-Hant: 隆德大學
    - en: KTH Royal Institute of Technology
      zh-Hans: 瑞典皇家理工学院
      zh-Hant: 瑞典皇家理工學院
      aliases: [KTH]
    - en: Uppsala University
      zh-Hans: 乌普萨拉大学
      zh-Hant: 烏普薩拉大學
    - en: Stockholm University
      zh-Hans: 斯德哥尔摩大学
      zh-Hant: 斯德哥爾摩大學
  Switzerland:
    - en: ETH Zurich
      zh-Hans: 苏黎世联邦理工学院
      zh-Hant: 蘇黎世聯邦理工學院
      aliases: [苏黎世联邦理工, ETH, ETHZ, Swiss Federal Institute of Technology Zurich]
    - en: École Polytechnique Fédérale de Lausanne
      zh-Hans: 洛桑联邦理工学院
      zh-Hant: 洛桑聯邦理工學院
      aliases: [洛桑联邦理工, EPFL]
    - en: University of Zurich
      zh-Hans: 苏黎世大学
      zh-Hant: 蘇黎世大學
      aliases: [UZH, Universität Zürich]
    - en: University of Geneva
      zh-Hans: 日内瓦大学
      zh-Hant: 日內瓦大學
      aliases: [Université de Genève]
    - en: University of Basel
      zh-Hans: 巴塞尔大学
      zh-Hant: 巴塞爾大學
      aliases: [Universität Basel]
    - en: University of Bern
      zh-Hans: 伯尔尼大学
      zh-Hant: 伯爾尼大學
      aliases: [伯恩大学, Universität Bern]
    - en: EHL Hospitality Business School
      zh-Hans: 洛桑酒店管理学院
      zh-Hant: 洛桑酒店管理學院
      aliases: [EHL, École hôtelière de Lausanne]
    - en: Swiss Hotel Management School
      zh-Hans: 瑞士酒店管理学院
      zh-Hant: 瑞士酒店管理學院
      aliases: [SHMS]
    - en: Les Roches Global Hospitality Management Education
      zh-Hans: 理诺士国际酒店管理学院
      zh-Hant: 理諾士國際酒店管理學院
      aliases: [理诺士, Les Roches]
    - en: Glion Institute of Higher Education
      zh-Hans: 格里昂高等教育学院
      zh-Hant: 格里昂高等教育學院
      aliases: [格里昂酒店管理学院, Glion]
    - en: Cesar Ritz Colleges Switzerland
      zh-Hans: 瑞士恺撒里兹酒店管理学院
      zh-Hant: 瑞士愷撒里茲酒店管理學院
      aliases: [恺撒里兹酒店管理大学, César Ritz Colleges]
  United Kingdom:
    - en: University of Oxford
      zh-Hans: 牛津大学
      zh-Hant: 牛津大學
      aliases: [牛津, Oxford, Oxford University]
    - en: University of Cambridge
      zh-Hans: 剑桥大学
      zh-Hant: 劍橋大學
      aliases: [剑桥, Cambridge, Cambridge University]
    - en: Imperial College London
      zh-Hans: 帝国理工学院
      zh-Hant: 帝國理工學院
      aliases: [帝国理工, 伦敦帝国学院, 伦敦帝国理工学院, Imperial College, Imperial]
    - en: University College London
      zh-Hans: 伦敦大学学院
      zh-Hant: 倫敦大學學院
      aliases: [UCL]
    - en: University of Edinburgh
      zh-Hans: 爱丁堡大学
      zh-Hant: 愛丁堡大學
      aliases: [Edinburgh University]
    - en: King's College London
      zh-Hans: 伦敦国王学院
      zh-Hant: 倫敦國王學院
      aliases: [伦敦大学国王学院, 伦敦英皇学院, KCL]
    - en: University of Manchester
      zh-Hans: 曼彻斯特大学
      zh-Hant: 曼徹斯特大學
      aliases: [曼大]
    - en: University of Bristol
      zh-Hans: 布里斯托大学
      zh-Hant: 布里斯托大學
      aliases: [布里斯托尔大学, Bristol University]
    - en: University of Southampton
      zh-Hans: 南安普顿大学
      zh-Hant: 南安普頓大學
      aliases: [南安普敦大学, 修咸顿大学, Southampton University]
    - en: University of Glasgow
      zh-Hans: 格拉斯哥大学
      zh-Hant: 格拉斯哥大學
      aliases: [Glasgow University]
    - en: University of Birmingham
      zh-Hans: 伯明翰大学
      zh-Hant: 伯明翰大學
      aliases: [伯明罕大学, Birmingham University]
    - en: London School of Economics and Political Science
      zh-Hans: 伦敦政治经济学院
      zh-Hant: 倫敦政治經濟學院
      aliases: [伦敦政经, 伦敦政经学院, LSE, London School of Economics]
    - en: University of Warwick
      zh-Hans: 华威大学
      zh-Hant: 華威大學
      aliases: [Warwick University, Warwick]
    - en: Durham University
      zh-Hans: 杜伦大学
      zh-Hant: 杜倫大學
      aliases: [达勒姆大学, University of Durham]
    - en: University of St Andrews
      zh-Hans: 圣安德鲁斯大学
      zh-Hant: 聖安德魯斯大學
      aliases: [St Andrews]
    - en: University of Leeds
      zh-Hans: 利兹大学
      zh-Hant: 利茲大學
      aliases: [里兹大学, 列斯大学, Leeds University]
    - en: University of Sheffield
      zh-Hans: 谢菲尔德大学
      zh-Hant: 謝菲爾德大學
      aliases: [雪菲尔大学, 锡菲大学, Sheffield University]
    - en: University of Nottingham
      zh-Hans: 诺丁汉大学
      zh-Hant: 諾丁漢大學
      aliases: [诺定咸大学, Nottingham University]
    - en: Queen Mary University of London
      zh-Hans: 伦敦玛丽女王大学
      zh-Hant: 倫敦瑪麗女王大學
      aliases: [伦敦大学玛丽女王学院, 伦敦玛丽王后大学, QMUL]
    - en: Royal College of Art
      zh-Hans: 皇家艺术学院
      zh-Hant: 皇家藝術學院
      aliases: [RCA]
    - en: University of the Arts London
      zh-Hans: 伦敦艺术大学
      zh-Hant: 倫敦藝術大學
      aliases: [伦艺, UAL]
  United States:
    - en: Harvard University
      zh-Hans: 哈佛大学
      zh-Hant: 哈佛大學
      aliases: [哈佛, Harvard, Harvard College]
    - en: Massachusetts Institute of Technology
      zh-Hans: 麻省理工学院
      zh-Hant: 麻省理工學院
      aliases: [麻省理工, MIT]
    - en: Stanford University
      zh-Hans: 斯坦福大学
      zh-Hant: 斯坦福大學
      aliases: [斯坦福, 史丹福大学, 史丹佛大学, 史丹福, Stanford]
    - en: University of California, Berkeley
      zh-Hans: 加州大学伯克利分校
      zh-Hant: 加州大學伯克利分校
      aliases: [伯克利, 加州大学柏克莱分校, UC Berkeley, Berkeley, UCB]
    - en: California Institute of Technology
      zh-Hans: 加州理工学院
      zh-Hant: 加州理工學院
      aliases: [加州理工, Caltech]
    - en: Columbia University
      zh-Hans: 哥伦比亚大学
      zh-Hant: 哥倫比亞大學
      aliases: [哥大, Columbia]
    - en: Princeton University
      zh-Hans: 普林斯顿大学
      zh-Hant: 普林斯頓大學
      aliases: [普林斯顿, Princeton]
    - en: University of Washington
      zh-Hans: 华盛顿大学
      zh-Hant: 華盛頓大學
      aliases: [西雅图华盛顿大学, 华盛顿大学西雅图分校, University of Washington Seattle]
    - en: Yale University
      zh-Hans: 耶鲁大学
      zh-Hant: 耶魯大學
      aliases: [耶鲁, Yale]
    - en: Johns Hopkins University
      zh-Hans: 约翰斯·霍普金斯大学
      zh-Hant: 約翰斯·霍普金斯大學
      aliases: [约翰霍普金斯大学, JHU, Johns Hopkins]
    - en: University of California, Los Angeles
      zh-Hans: 加州大学洛杉矶分校
      zh-Hant: 加州大學洛杉磯分校
      aliases: [UCLA, UC Los Angeles]
    - en: University of Chicago
      zh-Hans: 芝加哥大学
      zh-Hant: 芝加哥大學
      aliases: [芝大, UChicago]
    - en: University of California, San Francisco
      zh-Hans: 加州大学旧金山分校
      zh-Hant: 加州大學舊金山分校
      aliases: [加州大学三藩市分校, UCSF, UC San Francisco]
    - en: University of Pennsylvania
      zh-Hans: 宾夕法尼亚大学
      zh-Hant: 賓夕法尼亞大學
      aliases: [宾大, 宾州大学, UPenn, Penn]
    - en: University of California, San Diego
      zh-Hans: 加州大学圣地亚哥分校
      zh-Hant: 加州大學聖地亞哥分校
      aliases: [加州大学圣迭戈分校, 加州大学圣地牙哥分校, UCSD, UC San Diego]
    - en: University of Michigan-Ann Arbor
      zh-Hans: 密歇根大学安娜堡分校
      zh-Hant: 密歇根大學安娜堡分校
      aliases: [密歇根大学, 密西根大学, University of Michigan, UMich]
    - en: Duke University
      zh-Hans: 杜克大学
      zh-Hant: 杜克大學
      aliases: [杜克, Duke]
    - en: Cornell University
      zh-Hans: 康奈尔大学
      zh-Hant: 康奈爾大學
      aliases: [康奈尔, 康乃尔大学, Cornell]
    - en: Northwestern University
      zh-Hans: 美国西北大学
      zh-Hant: 美國西北大學
      aliases: [Northwestern]
    - en: New York University
      zh-Hans: 纽约大学
      zh-Hant: 紐約大學
      aliases: [NYU]
    - en: Washington University in St. Louis
      zh-Hans: 圣路易斯华盛顿大学
      zh-Hant: 聖路易斯華盛頓大學
      aliases: [WashU, WUSTL]
    - en: University of North Carolina at Chapel Hill
      zh-Hans: 北卡罗来纳大学教堂山分校
      zh-Hant: 北卡羅來納大學教堂山分校
      aliases: [北卡教堂山, UNC Chapel Hill]
    - en: University of Wisconsin-Madison
      zh-Hans: 威斯康星大学麦迪逊分校
      zh-Hant: 威斯康星大學麥迪遜分校
      aliases: [威斯康辛大学麦迪逊分校, UW-Madison]
    - en: University of Texas at Austin
      zh-Hans: 得克萨斯大学奥斯汀分校
      zh-Hant: 得克薩斯大學奧斯汀分校
      aliases: [德克萨斯大学奥斯汀分校, 德州大学奥斯汀分校, UT Austin]
    - en: University of California, Santa Barbara
      zh-Hans: 加州大学圣塔芭芭拉分校
      zh-Hant: 加州大學聖塔芭芭拉分校
      aliases: [加州大学圣巴巴拉分校, UCSB, UC Santa Barbara]
    - en: University of Pittsburgh
      zh-Hans: 匹兹堡大学
      zh-Hant: 匹茲堡大學
      aliases: [Pitt]
    - en: University of Colorado Boulder
      zh-Hans: 科罗拉多大学博尔德分校
      zh-Hant: 科羅拉多大學博爾德分校
      aliases: [CU Boulder]
    - en: Ohio State University (Columbus)
      zh-Hans: 俄亥俄州立大学
      zh-Hant: 俄亥俄州立大學
      aliases: [Ohio State University, Ohio State]
    - en: Boston University
      zh-Hans: 波士顿大学
      zh-Hant: 波士頓大學
    - en: University of Maryland, College Park
      zh-Hans: 马里兰大学帕克分校
      zh-Hant: 馬里蘭大學帕克分校
      aliases: [马里兰大学学院市分校, 马里兰大学, University of Maryland]
    - en: University of Illinois at Urbana-Champaign
      zh-Hans: 伊利诺伊大学厄巴纳-香槟分校
      zh-Hant: 伊利諾伊大學厄巴納-香檳分校
      aliases: [伊利诺伊大学香槟分校, UIUC]
    - en: University of California, Santa Cruz
      zh-Hans: 加州大学圣克鲁兹分校
      zh-Hant: 加州大學聖克魯茲分校
      aliases: [加州大学圣克鲁斯分校, UCSC, UC Santa Cruz]
    - en: University of California, Davis
      zh-Hans: 加州大学戴维斯分校
      zh-Hant: 加州大學戴維斯分校
      aliases: [UC Davis]
    - en: University of Southern California
      zh-Hans: 南加州大学
      zh-Hant: 南加州大學
      aliases: [南加大, 南加利福尼亚大学]
    - en: Rockefeller University
      zh-Hans: 洛克菲勒大学
      zh-Hant: 洛克菲勒大學
    - en: Georgia Institute of Technology
      zh-Hans: 佐治亚理工学院
      zh-Hant: 佐治亞理工學院
      aliases: [佐治亚理工, 乔治亚理工学院, Georgia Tech]
    - en: Pennsylvania State University
      zh-Hans: 宾夕法尼亚州立大学
      zh-Hant: 賓夕法尼亞州立大學
      aliases: [宾州州立大学, Penn State, Penn State University]
    - en: Emory University
      zh-Hans: 埃默里大学
      zh-Hant: 埃默裏大學
      aliases: [埃默瑞大学, Emory]
    - en: Vanderbilt University
      zh-Hans: 范德堡大学
      zh-Hant: 範德堡大學
      aliases: [范德比尔特大学, Vanderbilt]
    - en: Icahn School of Medicine at Mount Sinai
      zh-Hans: 西奈山伊坎医学院
      zh-Hant: 西奈山伊坎醫學院
      aliases: [Icahn School of Medicine]
    - en: Carnegie Mellon University
      zh-Hans: 卡内基梅隆大学
      zh-Hant: 卡內基梅隆大學
      aliases: [卡耐基梅隆大学, 卡内基美隆大学, Carnegie Mellon, CMU]
    - en: University of Arizona
      zh-Hans: 亚利桑那大学
      zh-Hant: 亞利桑那大學
    - en: Michigan State University
      zh-Hans: 密歇根州立大学
      zh-Hant: 密歇根州立大學
      aliases: [密西根州立大学, Michigan State]
    - en: Brown University
      zh-Hans: 布朗大学
      zh-Hant: 布朗大學
      aliases: [Brown]
    - en: University of California, Irvine
      zh-Hans: 加州大学尔湾分校
      zh-Hant: 加州大學爾灣分校
      aliases: [加州大学欧文分校, UCI, UC Irvine]
    - en: University of Minnesota Twin Cities
      zh-Hans: 明尼苏达大学双城分校
      zh-Hant: 明尼蘇達大學雙城分校
      aliases: [明尼苏达大学, University of Minnesota]
    - en: University of Florida
      zh-Hans: 佛罗里达大学
      zh-Hant: 佛羅里達大學
    - en: Rice University
      zh-Hans: 莱斯大学
      zh-Hant: 萊斯大學
      aliases: [Rice]
    - en: Purdue University (West Lafayette)
      zh-Hans: 普渡大学
      zh-Hant: 普渡大學
      aliases: [普渡大学西拉法叶分校, Purdue University, Purdue]
    - en: Dartmouth College
      zh-Hans: 达特茅斯学院
      zh-Hant: 達特茅斯學院
      aliases: [达特茅斯, Dartmouth]
    - en: University of Texas Southwestern Medical Center at Dallas
      zh-Hans: 得克萨斯大学西南医学中心
      zh-Hant: 得克薩斯大學西南醫學中心
      aliases: [德克萨斯大学西南医学中心, UT Southwestern]
    - en: University of Texas M. D. Anderson Cancer Center
      zh-Hans: 得克萨斯大学安德森癌症中心
      zh-Hant: 得克薩斯大學安德森癌症中心
      aliases: [MD安德森癌症中心, MD Anderson, MD Anderson Cancer Center]
    - en: Parsons School of Design, The New School
      zh-Hans: 帕森斯设计学院
      zh-Hant: 帕森斯設計學院
      aliases: [Parsons, Parsons School of Design]
    - en: Rhode Island School of Design
      zh-Hans: 罗德岛设计学院
      zh-Hant: 羅德島設計學院
      aliases: [RISD]
    - en: University of Massachusetts
      zh-Hans: 马萨诸塞大学
      zh-Hant: 馬薩諸塞大學
      aliases: [麻省大学, UMass, UMass Amherst, University of Massachusetts Amherst, 马萨诸塞大学阿默斯特分校]

# Dropped on the effective date. Their graduates no longer qualify for Categories B and C.
removed:
  - en: École Polytechnique
    zh-Hans: 巴黎综合理工学院
    zh-Hant: 巴黎綜合理工學院
    aliases: [巴黎综合理工]
  - en: Université Grenoble Alpes
    zh-Hans: 格勒诺布尔-阿尔卑斯大学
    zh-Hant: 格勒諾布爾-阿爾卑斯大學
    aliases: [Grenoble Alpes University, Grenoble Alpes]
  - en: Université Sorbonne Paris Cité
    zh-Hans: 索邦巴黎西岱大学
    zh-Hant: 索邦巴黎西岱大學
    aliases: [Sorbonne Paris Cité, USPC]
  - en: University of Freiburg
    zh-Hans: 弗赖堡大学
    zh-Hant: 弗賴堡大學
    aliases: [Universität Freiburg, Albert-Ludwigs-Universität Freiburg, 弗莱堡大学]

# Names that more than one institution goes by, with examples. They always need checking.
ambiguous:
  交大: [上海交通大学, 西安交通大学, 北京交通大学, 西南交通大学]
  西交: [西安交通大学, 西南交通大学, 西交利物浦大学]
  西交大: [西安交通大学, 西南交通大学]
  中大: [中山大学, 香港中文大学, 中央大学]
  南大: [南京大学, 南昌大学, 南洋理工大学]
  东大: [东南大学, 东北大学, 东京大学]
  科大: [中国科学技术大学, 香港科技大学, 北京科技大学]
  中南: [中南大学, 中南财经政法大学]
  华大: [华盛顿大学, 华侨大学]
  东北大学: [中国东北大学, 日本东北大学, 美国东北大学]
  西北大学: [中国西北大学, 美国西北大学]
  加州大学: [加州大学伯克利分校, 加州大学河滨分校]
  伦敦大学: [伦敦大学学院, 伦敦大学伯贝克学院]
  NTU: [National Taiwan University, Nanyang Technological University, Nottingham Trent University]
  USC: [University of Southern California, University of South Carolina]
  UW: [University of Washington, University of Wisconsin-Madison, University of Waterloo]
  MSU: [Michigan State University, Lomonosov Moscow State University, Montana State University]
  OSU: [Ohio State University, Oregon State University]
  PSU: [Pennsylvania State University, Portland State University]
  BU: [Boston University, Hong Kong Baptist University]
  LMU: [LMU Munich, Loyola Marymount University]
  UVA: [University of Amsterdam, University of Virginia]
  HUST: [Huazhong University of Science and Technology, Hanoi University of Science and Technology]
  University of California: [UC Berkeley, UC Riverside]
  University of London: [University College London, Birkbeck]
  University of Texas: [UT Austin, UT Dallas]
  University of Illinois: [UIUC, University of Illinois Chicago]
  Amsterdam University: [University of Amsterdam, Vrije Universiteit Amsterdam]
  Michigan University: [University of Michigan-Ann Arbor, Michigan State University]
  Pennsylvania University: [University of Pennsylvania, Pennsylvania State University]
  Washington University: [Washington University in St. Louis, University of Washington, George Washington University]

# The same, for an applicant from Taiwan, which has universities of these names too.
ambiguous_in_taiwan:
  清华: [北京清華大學, 國立清華大學]
  清华大学: [北京清華大學, 國立清華大學]
  中山大学: [廣州中山大學, 國立中山大學]
