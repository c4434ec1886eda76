"""What the harness itself tells the user, in English and Chinese."""

_NOTICES = {
    "saved": (
        "Nothing was sent, because no mail server is set up (SMTP_URL). The email to {to} was "
        "saved as {path}",
        "未配置邮件服务器（SMTP_URL），邮件没有发送。给 {to} 的邮件已保存为 {path}",
    ),
    "filed": (
        "The email to {to} was delivered to a folder (EMAIL_FOLDER), and not sent: {path}",
        "给 {to} 的邮件已存入文件夹（EMAIL_FOLDER），没有发送：{path}",
    ),
    "mail failed": (
        "The email to {to} was not sent, because sending failed.",
        "给 {to} 的邮件发送失败，没有发出。",
    ),
    "mail rejected": (
        "The email to {to} was not sent, because it was rejected.",
        "给 {to} 的邮件未获批准，没有发送。",
    ),
    "mail unknown": (
        "It is unknown whether the email to {to} went out, so it was not sent again.",
        "无法确认给 {to} 的邮件是否发出，因此没有重发。",
    ),
    "not done": ("This was not done: {step}", "以下步骤没有完成：{step}"),
    "failed": ("This failed, and was not done: {step}", "以下步骤失败，没有完成：{step}"),
    "rejected": ("This was rejected, and not done: {step}", "以下步骤未获批准，没有执行：{step}"),
    "unknown": (
        "It is unknown whether this took effect: {step}",
        "无法确认以下步骤是否生效：{step}",
    ),
    "objection": ("The answer was held back: {reason}", "回答未通过检查：{reason}"),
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
