"""What is known about each provider and its models. `catalog` applies it."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal

from agent.environment import env, env_list
from agent.protocol.outcomes import Mode

EMBEDDED_DEFAULT = "HuggingFaceTB/SmolLM3-3B"


@dataclass(frozen=True)
class Provider:
    name: str
    url: str = ""
    default: str = ""
    """The model used when this provider's key is set and no model is named."""
    hosted: bool = True
    modes: tuple[Mode, ...] = ("native", "text")
    """Ways to call tools, best first. A server that refuses one gets the next."""
    context: int = 32_000
    """Assumed until a server says otherwise."""
    drops_overflow: bool = False
    """It cuts a long prompt silently, where others refuse it."""
    concurrency: int | None = 16
    max_tools: int | None = None
    dialect: str = ""
    """Whose request fields it takes, if not its own. `langchain`: a client's keyword arguments."""
    package: str = ""
    """The module and class of LangChain's client, for an API that is not OpenAI's."""
    variables: tuple[str, str] | None = None
    """Those of the key and the address, where the provider has settled on other names."""
    given_key: str | None = field(default=None, repr=False)
    """Set for a model object, which takes nothing from the environment."""

    def variable(self, suffix: str) -> str:
        return f"{self.name.upper()}_{suffix}"

    def setting(self, suffix: str) -> str:
        return env(self.variable(suffix)) if self.given_key is None else ""

    @property
    def key_variable(self) -> str:
        return self.variables[0] if self.variables else self.variable("API_KEY")

    @property
    def url_variable(self) -> str:
        return self.variables[1] if self.variables else self.variable("BASE_URL")

    @property
    def key(self) -> str:
        return env(self.key_variable) if self.given_key is None else self.given_key

    @property
    def base_url(self) -> str:
        return env(self.url_variable) or self.url

    def endpoint(self, route: str) -> str:
        """People paste a whole URL too, with its route and query."""
        base, mark, query = self.base_url.partition("?")
        return f"{base.rstrip('/').removesuffix('/chat/completions')}/{route}{mark}{query}"

    @property
    def headers(self) -> dict[str, str]:
        key = self.key or "none"
        headers = {"authorization": f"Bearer {key}", "content-type": "application/json"}
        if "api-version=" in self.base_url:  # Azure.
            headers["api-key"] = key
        for header, variable in _OPENAI_HEADERS.items() if self.name == "openai" else ():
            headers |= {header: env(variable)} if env(variable) else {}
        return headers


_OPENAI_HEADERS = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}

ALL_MODES: tuple[Mode, ...] = ("native", "json", "text")

PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "deepseek", "https://api.deepseek.com/v1", "deepseek-flash-fast",
            context=1_000_000, max_tools=128,
        ),
        Provider(
            "openai", "https://api.openai.com/v1", "gpt-6-luna", context=128_000, max_tools=128
        ),
        Provider("ark", "https://ark.cn-beijing.volces.com/api/v3", "doubao-seed-2-1-lite"),
        Provider(
            "openrouter", "https://openrouter.ai/api/v1", "openrouter/deepseek/deepseek-chat",
            context=64_000,
        ),
        Provider(
            "dashscope", "https://dashscope.aliyuncs.com/compatible-mode/v1", "dashscope/qwen-plus"
        ),
        Provider(
            "anthropic", context=200_000,
            dialect="langchain", package="langchain_anthropic:ChatAnthropic",
        ),
        Provider(
            "google", context=1_000_000,
            dialect="langchain", package="langchain_google_genai:ChatGoogleGenerativeAI",
        ),
        Provider(
            "azure", context=128_000, max_tools=128,
            dialect="langchain", package="langchain_openai:AzureChatOpenAI",
            variables=("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT"),
        ),
        Provider(
            "bedrock", context=128_000,
            dialect="langchain", package="langchain_aws:ChatBedrockConverse",
            variables=("AWS_ACCESS_KEY_ID", "BEDROCK_BASE_URL"),
        ),
        Provider(
            "ollama", "http://localhost:11434/v1",
            hosted=False, modes=ALL_MODES, context=4096, drops_overflow=True, concurrency=1,
        ),
        Provider("custom", hosted=False, modes=ALL_MODES, concurrency=None),
        Provider("embedded", hosted=False, modes=("json", "text"), context=8192, concurrency=1),
    )
}  # fmt: skip


def providers() -> dict[str, Provider]:
    """The built-in ones, and the operator's own OpenAI-compatible servers."""
    own = {}
    for name in map(str.lower, env_list("ANYREACT_SERVERS")):
        if name in PROVIDERS or name == "control" or not re.fullmatch(r"[a-z][a-z\d_]*", name):
            raise ValueError(
                f"ANYREACT_SERVERS cannot have {name!r}. A name has letters, digits and "
                "underscores, and is not a built-in provider's."
            )
        own[name] = replace(PROVIDERS["custom"], name=name, dialect="custom")
    return PROVIDERS | own


@dataclass(frozen=True)
class Traits:
    modes: tuple[Mode, ...] = ()
    """Overrides the provider's."""
    thinks: bool = False
    """Reasons in its reply, perhaps with no opening tag."""
    temperature: float | None = 0
    """The default. None where the model rejects the parameter."""
    body: dict[str, Any] = field(default_factory=dict)
    reasons: Literal["on request", "always", "never"] = "on request"
    while_reasoning: dict[str, Any] = field(default_factory=dict)
    """The traits that change once reasoning is asked for."""
    price: tuple[float, float, float] | None = None
    """US dollars for a million input, cached and output tokens."""


# The first pattern that matches "provider/name" applies.
TRAITS = {
    r"^openai/gpt-4o-mini": Traits(reasons="never", price=(0.15, 0.075, 0.60)),
    r"^openai/gpt-[34]": Traits(reasons="never"),
    # On Chat Completions it takes tools and a temperature only with reasoning off.
    r"^openai/gpt-6-luna": Traits(
        body={"reasoning_effort": "none"},
        while_reasoning={"modes": ("text",), "temperature": None},
        price=(0.10, 0.01, 0.50),
    ),
    r"^openai/gpt-5\.4-mini": Traits(temperature=None, price=(0.75, 0.075, 4.50)),
    r"(^|/)openai/gpt-5\.\d": Traits(temperature=None),
    r"(^|/)openai/(gpt-[5-9]|o\d)": Traits(temperature=None, reasons="always"),
    r"^deepseek/deepseek-(v4-)?flash": Traits(price=(0.30, 0.006, 1.20)),
    r"^deepseek/deepseek-v4-pro": Traits(price=(1.32, 0.044, 3.96)),
    r"^ark/doubao-seed-2-1-lite": Traits(price=(0.12, 0.024, 0.40)),
    # These repeat themselves when decoded greedily, and a schema would stifle their reasoning.
    r"\br1\b|qwq": Traits(modes=("text",), thinks=True, reasons="always", temperature=0.6),
    r"thinking": Traits(thinks=True, reasons="always", temperature=0.6),
    r"smollm3|qwen3": Traits(while_reasoning={"temperature": 0.6}),
}

SMALL_BILLIONS = 3
"""Up to this size a model does better under a schema than natively."""

PRESETS: dict[str, tuple[str, dict[str, Any]]] = {
    "gpt-4o-mini": ("openai/gpt-4o-mini", {}),
    "doubao-1.5-32k": ("ark/doubao-1-5-pro-32k-250115", {}),
    # DeepSeek no longer serves these two itself.
    "deepseek-v3": ("openrouter/deepseek/deepseek-chat", {}),
    "deepseek-r1": ("openrouter/deepseek/deepseek-r1", {}),
    "deepseek-r1:7b": ("ollama/deepseek-r1:7b", {}),
    "qwen2.5:7b": ("ollama/qwen2.5:7b", {}),
    "gpt-6-luna": ("openai/gpt-6-luna", {}),
    "doubao-seed-2-1-lite": ("ark/doubao-seed-2-1-lite-260915", {}),
    "deepseek-flash": ("deepseek/deepseek-flash", {}),
    "deepseek-flash-fast": ("deepseek/deepseek-flash", {"thinking": {"type": "disabled"}}),
    "deepseek-v4-pro": ("deepseek/deepseek-v4-pro", {}),
    "smollm3-3b": (f"embedded/{EMBEDDED_DEFAULT}", {}),
    "smollm2-1.7b": ("embedded/HuggingFaceTB/SmolLM2-1.7B-Instruct", {}),
    "smollm2-360m": ("embedded/HuggingFaceTB/SmolLM2-360M-Instruct", {}),
    "smollm2-135m": ("embedded/HuggingFaceTB/SmolLM2-135M-Instruct", {}),
}

# The last day of service, and the replacement. No date: withdrawn by some accounts, so it is tried.
RETIRED: dict[str, tuple[date | None, str]] = {
    r"deepseek/deepseek-chat": (
        date(2026, 7, 24),
        "deepseek-flash-fast (deepseek-flash, thinking off)",
    ),
    r"deepseek/deepseek-reasoner": (date(2026, 7, 24), "deepseek-flash"),
    r"openai/(o1|o3-mini|o4-mini)": (date(2026, 10, 23), "gpt-6-luna"),
    r"openai/(o3|gpt-5|gpt-5-mini|gpt-5-nano)": (date(2026, 12, 11), "gpt-6-luna"),
    r"openai/gpt-4o-mini": (date(2027, 1, 14), "gpt-6-luna"),
    r"dashscope/deepseek-(r1.*|v3)": (None, "deepseek-flash"),
    r"ark/doubao-1[-.]5.*": (None, "doubao-seed-2-1-lite-260915 (the preset doubao-seed-2-1-lite)"),
    r"openrouter/deepseek/deepseek-(chat|r1)": (None, "deepseek-flash"),
}
