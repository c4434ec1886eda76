"""What the harness itself tells the user, in English and Chinese."""

_NOTICES = {
    "saved": (
        "Nothing was sent, because no mail server is set up (SMTP_URL). The email to {to} was "
        "saved as {path}",
        "未配置邮件服务器（SMTP_URL），邮件没有发送。给 {to} 的邮件已保存为 {path}",
    ),
    "sent": ("The email was sent to {to}.", "邮件已发送至 {to}。"),
    "mail to do": ("The email{to} was not sent.", "邮件{to}没有发送。"),
    "mail failed": (
        "The email{to} was not sent, because sending failed.",
        "邮件{to}发送失败，没有发出。",
    ),
    "mail rejected": (
        "The email{to} was not sent, because it was rejected.",
        "邮件{to}未获批准，没有发送。",
    ),
    "mail unknown": (
        "It is unknown whether the email{to} went out, so it was not sent again.",
        "无法确认邮件{to}是否发出，因此没有重发。",
    ),
    "mail undecided": (
        "The email{to} was not sent: I could not tell whether {condition}.",
        "邮件{to}没有发送：无法判断是否{condition}。",
    ),
    "mail unclear": (
        "The email{to} was not sent: I could not tell whether the request calls for it.",
        "邮件{to}没有发送：无法判断是否应当发送。",
    ),
    "mail not needed": (
        "No email was sent{to}, because the condition for it was not met.",
        "条件不满足，所以邮件{to}没有发送。",
    ),
    "to": (" to {to}", "（收件人 {to}）"),
    "no mail": ("No email was sent.", "没有发送任何邮件。"),
    "no action": ("I did not do that: no tool carried it out.", "该操作没有执行。"),
    "not done": ("This was not done: {step}.", "以下步骤没有完成：{step}。"),
    "not found": ("I could not find that in the search results.", "搜索结果中没有找到相关信息。"),
    "search failed": (
        "The search failed, so I could not look that up.",
        "搜索失败，无法查到相关信息。",
    ),
    "closest": (
        "I could not find a clear answer. The closest result says: {facts}",
        "没有找到明确的答案。最接近的结果是：{facts}",
    ),
    "calculation failed": (
        "{facts} The calculator failed, so I could not work out the result.",
        "{facts} 计算器出错，无法算出结果。",
    ),
    "step limit": (
        "I stopped after {steps} steps without finishing.",
        "已执行 {steps} 步，任务没有完成。",
    ),
    "looping": (
        "I stopped without finishing, because the model kept repeating itself.",
        "模型不断重复同一操作，任务没有完成。",
    ),
    "cancelled": ("This request was stopped before it was answered.", "该请求已中止。"),
    "too long": (
        "The request is over the limit of {limit:,} characters.",
        "请求超过了 {limit:,} 个字符的上限。",
    ),
    "so far": ("Results so far:", "目前的结果："),
}


def notice(name: str, chinese: bool, **values: object) -> str:
    return _NOTICES[name][chinese].format(**values)
