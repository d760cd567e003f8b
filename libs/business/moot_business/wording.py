"""The plug-in's words in English and both Chinese scripts."""

from typing import Literal

Language = Literal["en", "zh-Hans", "zh-Hant"]

_LANGUAGES = ("en", "zh-Hans", "zh-Hant")
_WORDS = {
    "reminder": (
        "You asked us to remind you: it is time to apply to renew your visa. Write here if you would like our help.",
        "你曾请我们提醒你：现在该申请续签了。如需协助，请在这里留言。",
        "你曾請我們提醒你：現在是時候申請續簽了。如需協助，請在這裏留言。",
    ),
    "stay_ends": (
        " You told us that your stay ends on {day}.",
        "按你提供的资料，你的逗留期限在 {day} 届满。",
        "按你提供的資料，你的逗留期限在 {day} 屆滿。",
    ),
    "recordedAt": ("Recorded", "登记时间", "登記時間"),
    "name": ("Name", "姓名", "姓名"),
    "wechat": ("WeChat", "微信", "微信"),
    "phone": ("Phone", "电话", "電話"),
    "email": ("Email", "邮箱", "電郵"),
    "note": ("For the first call", "首次联系备注", "首次聯絡備註"),
    "consent": ("Consent", "同意联系的原话", "同意聯絡的原話"),
    "assessment": ("Assessment", "评估", "評估"),
    "paid": ("Paid", "已付款", "已付款"),
    "team": ("Team", "团队", "團隊"),
    "userId": ("Client ID", "客户编号", "客戶編號"),
    "conversationId": ("Conversation ID", "对话编号", "對話編號"),
    "owner": ("Owner", "负责人", "負責人"),
    "status": ("Status", "状态", "狀態"),
    "nextDate": ("Next date", "下次跟进", "下次跟進"),
    "reminderAt": ("Renewal reminder", "续签提醒", "續簽提醒"),
    "outdated": ("Facts have changed since the last one", "上次评估后资料有变", "上次評估後資料有變"),
    "yes": ("Yes", "是", "是"),
    "no": ("No", "否", "否"),
    "new": ("New", "新线索", "新查詢"),
    "contacted": ("Contacted", "已联系", "已聯絡"),
    "qualified": ("Qualified", "有意向", "有意向"),
    "won": ("Won", "已成交", "已成交"),
    "lost": ("Lost", "未成交", "未成交"),
}


def say(key: str, language: str) -> str:
    """In English, if the language is another. A key that has no words is given as it is."""
    return _WORDS[key][_LANGUAGES.index(language) if language in _LANGUAGES else 0] if key in _WORDS else key
