"""The forms of the tokens that services issue: a prefix, and what follows it.

The search looks for the prefixes alone, since compiling every whole form would slow the start of each run.
"""

import re
from functools import cache
from typing import NamedTuple

from relcon.scanning.values import JUDGED_LENGTH, is_filled_in, is_random

_ALNUM, _HEX, _URL, _BASE64 = "[A-Za-z0-9]", "[0-9a-f]", "[A-Za-z0-9_-]", "[A-Za-z0-9+/=_-]"
_UUID = f"{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}"


class Form(NamedTuple):
    issuer: str
    prefix: str
    body: str
    could_be_a_name: bool = False  # then the body must also look random
    lead: str = ""  # what stands before the prefix


FORMS = (
    # Clouds and hosting
    Form("AWS", "AKIA|ASIA|ABIA", "[A-Z0-9]{16}"),
    Form("Amazon Bedrock", "ABSK|bedrock-api-key-", _BASE64 + "{100,}"),
    Form("Alibaba Cloud", "LTAI", _ALNUM + "{12,20}", True),
    Form("Tencent Cloud", "AKID", _ALNUM + "{32}", True),
    Form("Google", "AIza", _URL + "{35}"),
    Form("Google OAuth", r"GOCSPX-|ya29\.|1//0", r"[\w.-]{24,}", True),
    Form("Microsoft Entra", "[78]Q~", r"[\w~.-]{31,34}", True, lead=r"[\w~.-]{3}"),
    Form("DigitalOcean", "do[opr]_v1_", _HEX + "{64}"),
    Form("Fly.io", "fo1_|fm[12][ar]?_", _BASE64 + "{40,}", True),
    Form("Heroku", "HRKU-", _URL + "{36,}"),
    Form("Netlify", "nfp_", _ALNUM + "{36,}"),
    Form("Render", "rnd_", _ALNUM + "{24,}", True),
    Form("Vercel", "vc[pikar]_", _ALNUM + "{24,}", True),
    Form("OpenShift", "sha256~", _URL + "{43}"),
    Form("Tailscale", "tskey-", _URL + "{24,}", True),
    Form("Yandex Cloud", "AQVN", _URL + "{35,38}", True),
    # Code, packages and builds
    Form("GitHub", "gh[pousr]_", _ALNUM + "{30,}"),
    Form("GitHub", "github_pat_", r"\w{30,}"),
    Form("GitLab", "glpat-", _URL + r"{20,}(?:\.\w{2}\.\w{9})?"),
    Form("GitLab", "gl(?:ptt|rt|dt|ft|cbt|oas|soat|imt|agent)-|GR1348941", _URL + "{20,}", True),
    Form("Atlassian", "ATATT3|ATCTT3|ATBB", _BASE64 + "{28,}", True),
    Form("npm", "npm_", _ALNUM + "{32,}"),
    Form("PyPI", "pypi-AgE", _URL + "{30,}"),
    Form("RubyGems", "rubygems_", _HEX + "{48}"),
    Form("NuGet", "oy2", "[a-z0-9]{43}"),
    Form("Clojars", "CLOJARS_", _HEX + "{60}"),
    Form("Docker Hub", "dckr_[po]at_", _URL + "{24,}"),
    Form("JFrog", "AKCp|cmVmdGtu", _ALNUM + "{56,}"),
    Form("CircleCI", "CCIPAT_|CCIPRJ_", r"\w{40,}"),
    Form("Buildkite", "bk[ua]a_", _HEX + "{40}"),
    Form("SonarQube", "sq[uap]_", _HEX + "{40}"),
    Form("Sourcegraph", "sgp_", r"\w{40,}", True),
    Form("Pulumi", "pul-", _HEX + "{40}"),
    Form("Terraform", r"\.atlasv1\.", _BASE64 + "{60,}", lead=_ALNUM + "{14}"),
    Form("Postman", "PMAK-", f"{_HEX}{{24}}-{_HEX}{{34}}"),
    # Models
    Form("OpenAI, Anthropic, OpenRouter, DeepSeek and others", "sk-", _URL + "{20,}", True),
    Form("Hugging Face", "hf_|api_org_", _ALNUM + "{32,}"),
    Form("Groq", "gsk_", _ALNUM + "{48,}"),
    Form("xAI, Perplexity, Cerebras", "xai-|pplx-|csk-", _ALNUM + "{40,}"),
    Form("Replicate", "r8_", _ALNUM + "{37}"),
    Form("NVIDIA", "nvapi-", _URL + "{40,}", True),
    Form("LangSmith", "lsv2_(?:pt|sk)_", f"{_HEX}{{32}}_{_HEX}{{10}}"),
    Form("Pinecone, Together, Weights & Biases", "pcsk_|tgp_v1_|wandb_v1_", _URL + "{40,}", True),
    Form("Tavily", "tvly-", _URL + "{28,}", True),
    Form("ElevenLabs", "sk_", _HEX + "{48}"),
    # Data and monitoring
    Form("Databricks", "dapi", _HEX + r"{32}(?:-\d)?"),
    Form("Supabase", "sbp_|sb_secret_", _URL + "{30,}", True),
    Form("PlanetScale", "pscale_(?:tkn|pw|oauth)_", r"[\w.=-]{32,}", True),
    Form("Prefect", "pn[ub]_", _ALNUM + "{36}"),
    Form("Grafana", "glc_eyJ|eyJrIjoi", _BASE64 + "{32,}"),
    Form("Grafana", "glsa_", f"{_ALNUM}{{32}}_{_HEX}{{8}}"),
    Form("New Relic", "NRAK-|NRII-", _URL + "{27,32}"),
    Form("Sentry", "sntry[su]_", _BASE64 + "{60,}"),
    Form("Dynatrace", r"dt0[cs]\d\d\.", r"[A-Z0-9]{8,24}\.[A-Z0-9]{64}"),
    Form("Mapbox", r"sk\.eyJ", rf"{_URL}{{20,}}\.{_URL}{{20,}}"),
    # Vaults
    Form("HashiCorp Vault", r"hv[sbr]\.", _URL + "{24,}", True),
    Form("Doppler", r"dp\.(?:pt|st|sa|ct)\.", r"[\w.-]{40,}", True),
    Form("1Password", "ops_eyJ", _BASE64 + "{100,}"),
    Form("age", "AGE-SECRET-KEY-1", "[A-Z0-9]{30,}"),
    # Messages and mail
    Form("Slack", "xox[abceprs]-|xapp-", rf"\d{_URL}{{9,}}"),
    Form("Slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/", r"T\w+/[\w/]+/\w{16,}"),
    Form("Discord", r"discord(?:app)?\.com/api/webhooks/", rf"\d{{17,20}}/{_URL}{{60,}}"),
    Form("Telegram", ":AA", _URL + "{32,33}", True, lead=r"\d{8,10}"),
    Form("SendGrid", r"SG\.", rf"{_URL}{{22}}\.{_URL}{{20,}}"),
    Form("Brevo", "xkeysib-|xsmtpsib-", f"{_HEX}{{64}}-{_ALNUM}{{16}}"),
    Form("Resend", "re_", f"{_ALNUM}{{8}}_{_ALNUM}{{24}}", True),
    Form("Twilio", "SK", _HEX + "{32}"),
    Form("Meta", "EAA[ACM]", _ALNUM + "{100,}", True),
    # Payments and shops
    Form("Stripe", "[sr]k_(?:live|prod)_", _ALNUM + "{16,}"),
    Form("Stripe", "[sr]k_test_|whsec_", _ALNUM + "{24,}", True),
    Form("Square", "sq0(?:atp|csp)-", _URL + "{22,}"),
    Form("Shopify", "shp(?:at|ca|pa|ss)_", "[0-9a-fA-F]{32}"),
    Form("Braintree", r"access_token\$production\$", rf"\w{{16}}\${_HEX}{{32}}"),
    Form("Plaid", "access-production-", _UUID),
    Form("Shippo", "shippo_live_", _HEX + "{40}"),
    # Office work
    Form("Notion", "ntn_", _ALNUM + "{40,}"),
    Form("Linear", "lin_(?:api|oauth)_", _ALNUM + "{40,}"),
    Form("Airtable", "pat[A-Za-z0-9]*\\.[0-9a-f]{8}", _HEX + "{56}"),
    Form("Figma", "figd_", _URL + "{40,}"),
    Form("HubSpot", r"pat-(?:na|eu)\d-", _UUID),
    Form("Adobe", "p8e-", _URL + "{32}", True),
    Form("any JSON Web Token", "eyJ", rf"{_URL}{{8,}}\.eyJ{_URL}{{8,}}\.{_URL}{{8,}}"),
)

# A token may follow an underscore in a name, or an escaped line end, sign or colour.
_BEFORE = r"(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}|\[[\d;]*m)"
_PREFIXES = "|".join(sorted(form.prefix for form in FORMS if not form.lead))  # RE2 joins neighbours that start alike
_INFIXES = "|".join(form.prefix for form in FORMS if form.lead)
PREFIXED = rf"{_BEFORE}((?:{_PREFIXES})[\w+/=.~$-]{{10}})"
INFIXED = rf"((?:{_INFIXES})[\w+/=.~$-]{{10}})"
_LONGEST_LEAD = 16
_LONGEST_TOKEN = 16 * 1024


def token_at(data: bytes, start: int, _: int) -> list[tuple[int, int]]:
    for form in _forms_starting(data[start : start + 48]):
        lead = re.search(f"{form.lead}\\Z".encode(), data[max(start - _LONGEST_LEAD, 0) : start])
        rest = re.compile(f"(?:{form.prefix})({form.body})(?![A-Za-z0-9])".encode())
        # A JSON Web Token shows its form only near its end.
        judged = rest.match(data, start, start + (JUDGED_LENGTH if form.could_be_a_name else _LONGEST_TOKEN))
        if lead and judged and _is_token(form, judged[1].decode()) and not _is_inside_encoded_data(data, start):
            return [(start - len(lead[0]), (rest.match(data, start) or judged).end())]
    return []


def _forms_starting(text: bytes) -> list[Form]:
    return [form for form, prefix in _prefixes() if prefix.match(text)]


@cache
def _prefixes() -> list[tuple[Form, re.Pattern[bytes]]]:
    return [(form, re.compile(form.prefix.encode())) for form in FORMS]


def _is_token(form: Form, body: str) -> bool:
    """A token of a provider's exact form counts even if it says EXAMPLE: people test the gate with those."""
    if not form.could_be_a_name:
        return is_filled_in(body)
    return is_filled_in(body) and any(map(is_random, [body, *body.split("-")]))


def _is_inside_encoded_data(data: bytes, start: int) -> bool:
    """Enough Base64, such as the pictures of a notebook or the signatures of a log, holds any short prefix."""
    before = data[max(start - 24, 0) : start]
    if not re.fullmatch(rb"[A-Za-z0-9+/]{23}[+/]|[\w-]{23}[_-]", before):
        return False
    return is_random(before.decode()) and re.search(rb"[G-Z].*[G-Z]", before) is not None
