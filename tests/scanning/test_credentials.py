import base64
import json
import random
import re
import string
import time

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from support.tokens import HEX, TOKEN, drawn

from relcon.scanning.disclosure import Scanner, mask
from relcon.scanning.providers import FORMS
from relcon.scanning.values import is_random

KEY, PASSWORD = drawn(32, seed=1), "Tq" + drawn(6, seed=2) + "74"


def kinds(text, name="notes"):
    return [found.kind for found in Scanner().scan(text if isinstance(text, bytes) else text.encode(), name)]


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ('smtp_password: "{}"', "purple otter7 climbs slowly"),
        ('passphrase = "{}"', "purple otter climbs slowly"),
        ("  password: {}\nport: 25", "purple otter7 climbs slowly"),
        ("password: {} # rotate monthly", PASSWORD),
        ("password: '{}'", f'{PASSWORD};and,more"x'),
        ('{{"password": "{}", "user": "kim"}}', PASSWORD + '\\"tail'),
        ("PASSWORD={}", "Jw83(vbTr55"),
        ("export REDIS_PASSWORD={} && run", "pl41<Mx7qqart"),
        ("MAIL_PASS={}", PASSWORD),
        ("pwd: {}\n", "Wq8zLp2Rt9x"),
        ("smtp:\n  pass: {}\n", "Wq8zLp2Rt9x"),
        ('connect(uid="sa", pwd="{}")', "monkey4821"),
        ('auth: {{user: "kim", pass: "{}"}}', "Winter2031!"),
        ('{{"ldapPwd": "{}"}}', "Wq8zLp2Rt9x"),
        ("proxy.pass={}", "83Wq8zLp2Rt"),
        ("<user>kim</user><pwd>{}</pwd>", "monkey4821"),
        ("sync --user kim --pass {} --all", "monkey4821"),
        ("name,pwd\nkim,{}\n", PASSWORD),
        ("username,pass\nkim,{}\n", "Wq8zLp2Rt9x"),
        ("name,pass\nkim,{}\n", "Wq8zLp2Rt9x"),
        ('"login";"pw";"role"\nkim;{};admin\n', "monkey4821"),
        ("key,value\nport,80\ndb_password,{}\n", "monkey4821"),
        ("prod\tapi_key\t{}\trotated\n", "Wq8zLp2Rt9x"),
        ("CREATE USER app WITH PASSWORD '{}';", PASSWORD),
        ("alter role app\n  with login encrypted password '{}';", "plainletters"),
        ("CREATE USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '{}';", PASSWORD),
        ("CREATE USER app IDENTIFIED BY {};", PASSWORD),
        ('{{"prod/db/secret": "{}"}}', drawn(64, HEX)),
        ('{{"a/b.py": "' + drawn(32, HEX, 5) + '", "secret": "{}"}}', drawn(32, HEX)),
        ('password = "{}"', "8472.193655"),
        ("existingSecret: {}\n", "Wq8zLp2Rt9x"),
        ("host: db.acme-corp.com\nuser: app\npass: {}\n", "love2code"),
        ("PASSWORD={}", "run-with-wolves-tonight"),
        ('password = "{}"', "^4.Wq8zLp2"),
        ("password: {}\n", "blue-otter-carpet-window"),
        ("passphrase = {} # the vault\n", "Blue-Otter-Carpet-Window"),
        ("user: app\npassword: {}\n", "blue otter carpet window"),
        ("user: app\npass: {}\n", "blue otter carpet window"),
        ("host: db.acme-corp.com\nuser: app\npwd: {}\n", "blue_otter_carpet"),
        ("host = db.acme-corp.com\r\nuser = app\r\npassword = {}\r\n", "BlueOtterCarpet"),
        ("host: db.acme-corp.com\nuser: app\npass: {}\n", "hunter2"),
        ("Server=db;Pwd={};Database=orders", PASSWORD),
        ("https://example.org/in?password={}&next=home", PASSWORD),
        ("mysql://app:{}@db.example.org/x", "Rt5@" + PASSWORD),
        ('key = os.environ.get("MAPS_API_KEY", "{}")', KEY),
        ("key = getenv('WEATHER_KEY', default='{}')", KEY),
        ("const key = process.env.JWT_SECRET || '{}';", KEY),
        ('token = os.getenv("BOT_TOKEN") or "{}"', KEY),
        ('os.environ["DB_PASSWORD"] = "{}"', PASSWORD),
        ('def connect(api_key: str = "{}"):', KEY),
        ("DB_PASSWORD: ${{DB_PASSWORD:-{}}}", PASSWORD),
        ('password = """{}"""', PASSWORD),
        ("The wifi password is {}. Keep it safe.", PASSWORD),
        ("curl -s -u kim:{} https://example.org", PASSWORD),
        ("docker login -u ci -p {} registry.example.org", PASSWORD),
        ("az login --service-principal \\\n  -u app \\\n  -p '{}' --tenant t", KEY),
        ("sshpass -p '{}' ssh -p 2222 kim@host mkdir -p build64", PASSWORD),
        ("mongosh -u root -p {} shop", "monkey4821"),
        ("redis-cli -h cache -p 6379 -a {} ping", PASSWORD),
        ('sqlcmd -S db -U sa -P "{}" -Q go', "Winter2031!"),
        ("ldapsearch -D cn=admin -w {} uid=kim", PASSWORD),
        ('"!docker login -u ci -p \\"{}\\"\\n",', PASSWORD),
        ("<code>redis-cli -a {}</code>", PASSWORD),
        ("mysql -h `hostname` -port -p{} shop", "Xk29\\nfjq7Lm"),
        ("7z a -p{} out.7z data", PASSWORD),
        ("port 6379\nrequirepass {}\n", PASSWORD),
        ("keytool -list -storepass {} -keystore a.jks", "monkey4821"),
        ("openssl pkcs12 -in a.p12 -passin pass:{} -nodes", PASSWORD),
        ("<password>{}</password>", PASSWORD),
        ("deploy --password {} --yes", PASSWORD),
        ("- name: DB_PASSWORD\n  value: {}\n", PASSWORD),
        ('{{"refresh_token": "{}"}}', "1//0g" + drawn(40)),
        ('token = "{}"', drawn(40, HEX)),
        ("name;Password;role\nkim;{};admin\nlee;;guest\n", PASSWORD),
        ('Accounts\n\nid,"db password"\n1,"{}"\n', PASSWORD + ",x"),
        ("text\n" * 9 + "| User | Password |\n|---|---|\n| kim | `{}` |\n", PASSWORD),
        ("backup_{}.txt", TOKEN),
        ('"log": "first\\n{}\\n"', TOKEN),
        ("\x1b[32m{}\x1b[0m", TOKEN),
        ("https://api.telegram.org/bot{}/getMe", "7312345098:AA" + drawn(33)),
    ],
)
def test_the_whole_value_is_found_and_masked(template, secret):
    masked = mask(template.format(secret))
    assert masked == template.format("[CREDENTIAL]")
    assert len(kinds(template.format(secret))) == 1
    assert kinds(masked) == []


@pytest.mark.parametrize(
    "template",
    ["machine h login kim password {}", "h:5432:shop:kim:{}\n", "mysql -u kim -p{} shop", "docker login -p {} r"],
)
@pytest.mark.parametrize(
    "secret", [f"/{PASSWORD}", f"./{PASSWORD}", f"${PASSWORD}!", "Grüne#Wiese!x", f"{PASSWORD}</q7"]
)
def test_a_login_counts_even_if_it_starts_like_a_path_or_a_variable(template, secret):
    assert mask(template.format(secret)) == template.format("[CREDENTIAL]")


@pytest.mark.parametrize(
    "template", ['SECRET_KEY = "{}"', "DB_PASSWORD={}", 'getenv("API_KEY", "{}")', "pg://u:{}@db/x"]
)
def test_dummies_are_no_credentials(template):
    dummies = """secret123 my-secret-key testsecretkey123 supersecret Password123! admin123 dev-key-2025 wrongpass
        test_token_456 SecurePass123! change-this-in-production mysupersecretjwtkey postgres 12345678 fake-api-key
        sk-test-1234567890 sk-live-TU_CLAVE_AQUI P@ssw0rd flask_session_secret abcdef123456 newpassword456
        hunter2 s3cr3t S3cr3t! p4ssw0rd my-s3cret correct-horse-battery-staple""".split()  # noqa: SIM905
    assert [dummy for dummy in dummies if kinds(template.format(dummy))] == []


@pytest.mark.parametrize(
    "secret", ["monkey4821", "Winter2031!", "compass77", f"secret-{KEY}", f"test{KEY}", "t0psecret"]
)
def test_a_telling_word_does_not_excuse_a_real_value(secret):
    assert kinds(f'password = "{secret}"') == ["password"]


@pytest.mark.parametrize(
    "text",
    [
        'token = "ERC721InsufficientApproval"; private_key: ed448.Ed448PrivateKey',
        "password = hash_v2(given)\nsecret = vault2.read('x')\napi_key = keys_v1[0]\npassword=self.pw1,",
        '"password": "Password must have at least 8 characters", "secret": "Mot de passe"',
        'url = "?password="+given+"&user="+name',
        'fields = ("name", "password", "address1", "address2")',
        "def login(user,\n          password,\n          retries2):",
        f'"NextToken": "{KEY}", "next_page_token": "{KEY}", STRIPE_PUBLIC_KEY={KEY} "cache_key": "{KEY}"',
        f'"token": "0x{drawn(40, HEX)}"',
        "arn:aws:secretsmanager:eu-west-1:123456789012:secret:orders-k3Jd9x",
        "user,password_changed\nkim,2031-04-01T09\n",
        "npm_config_registry, hf_hub_download_with_retries, sk-learn-compatible-estimators-v2, ASIA_PACIFIC",
        'api_key="not-needed", API_KEY="ollama", resetPassword: "auth/reset", the password is hashed2x()',
        "ghp_" + "x" * 36,
        '{"@inquirer/password": "^4.0.11", "a/password": "~1.0.4", "b-secret": ">=1.2.0 <2.0.0 || 3.x"}',
        '{"a-password": "workspace:^", "b-password": "npm:other@^1.2.0", "c-password": "1.0.0-beta.2"}',
        '{"password": "Contraseña"} {"password": "Contrase\\u00f1a"} {"password": "Wachtwoord"}',
        "user: qa\nhost: qa.acme-corp.com\npass: skipped\n",
        "user: ci\npwd: build-x86_64\npass: mem2reg\n",
        "SECRET_KEY=generate-with-openssl-rand\nDB_PASSWORD=set_in_production\n",
        "host: db.acme-corp.com\nuser: app\nexistingSecret: prod-db-credentials-v2\nimagePullSecret: registry-eu1\n",
        f'{{"src/a.py": "{drawn(64, HEX)}", "docs/secret": "{drawn(64, HEX, 2)}"}}',
        "user,pass\nkim,12/15\nlee,mem2reg\nann,2031-04-01T09\nbo,attempt\n",
        "docker run --name mongo -p 27017:27017 mongo\ndocker run --name mysql -p127.0.0.1:3306:3306 mysql",
        'docker login -u ci -p "$TOKEN"\nsshpass -p ${PW} ssh h\nredis-cli -a $(cat f)\nmongosh -u a -p --port=27018',
        "mysql -u root -p shop2031\ndocker exec mongo mkdir -p /data/db2\nRun `docker login`, then mkdir -p out2031x",
        "# requirepass foobared\nrequirepass 用于设置访问口令\nkeytool -storepass changeit",
        '<code>openssl rsa -passin pass:sample</code> "openssl rsa -passin pass:$PW\\n"',
        "name,password,address1\n",
        "word,count\npassword,123456\nf(password,Wq8zLp2Rt9x,\n",
        "CREATE USER a WITH PASSWORD '${PW}'; CREATE USER b PASSWORD 'changeme'; the password 'monkey'",
        'pass: mem2reg\nfirst_pass: "LoopUnroll2"\npass: 12/15 tests\n"pass": "2031-04-01T09:00:00Z"',
        "bypass: Wq8zLp2Rt9x\nauto secret = kXxh3Secrets;",
        'USER=kim\nPWD=/home/kim/run2\nuser: kim\npass: passed\n{"user": "kim", "pass": "partial"}\npwd = os.getcwd()',
        "PASS: test_login_v2\n--- PASS: TestHTTP2Server (0.01s)\npass: dead-code-elimination-late",
        "Password: case-sensitive\nPassword: minimum eight characters long\nexistingSecret: orders-main-tls-cert",
        'host = "db.acme-corp.com"\nuser = given_name\npassword = given_value\npwd = stored_value',
        "host: db.acme-corp.com\nuser: app\npassword: required\npass: ${SMTP}\npwd: ask the team for it",
    ],
)
def test_code_and_prose_are_left_alone(text):
    assert kinds(text) == []


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.issuer)
def test_every_form_of_the_table_is_reached_by_the_search(form):
    tokens = [sample(form.lead, seed) + sample(form.prefix, seed) + sample(form.body, seed) for seed in range(20)]
    missed = [token for token in tokens if mask(f"use {token} here") != "use [CREDENTIAL] here"]
    assert len(missed) <= form.could_be_a_name, missed


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_a_token_in_base64(end):
    assert mask(f"deploy: {base64.b64encode((TOKEN + end).encode()).decode()}\n") == "deploy: [CREDENTIAL]\n"
    for harmless in ("ghp_" + "x" * 36, "an ordinary sentence that someone encoded"):
        assert kinds(f"deploy: {base64.b64encode((harmless + end).encode()).decode()[:-3]}") == []


def sample(pattern, seed):
    """A random text that the pattern matches."""
    chance = random.Random(seed)

    def text(parts):
        return "".join(part(str(kind), value) for kind, value in parts)

    def part(kind, value):
        if kind == "MAX_REPEAT":
            return "".join(text(value[2]) for _ in range(min(value[0] + 8, value[1])))
        if kind in ("BRANCH", "SUBPATTERN"):
            return text(chance.choice(value[1]) if kind == "BRANCH" else value[3])
        if kind == "LITERAL":
            return chr(value)
        allowed = re._compiler.compile(re._parser.SubPattern(re._parser.State(), [(re._parser.IN, value)]))
        return chance.choice([one for one in string.ascii_letters + string.digits if allowed.match(one)] or ["-"])

    return text(re._parser.parse(pattern))


@pytest.mark.parametrize(
    "alphabet", [HEX, string.ascii_letters + string.digits, string.ascii_lowercase + string.digits]
)
def test_nearly_every_drawn_key_looks_random(alphabet):
    assert sum(not is_random(drawn(32, alphabet, seed)) for seed in range(1000)) <= 5


def test_base64_data_holds_no_token_by_chance():
    picture = base64.b64encode(random.Random(0).randbytes(300)).decode()
    assert kinds(f'"image/png": "{picture}/AIza{drawn(35)}+{picture}"') == []
    assert kinds(f"https://maps.example.org/AIza{drawn(35)}/tile") == ["access token"]


@pytest.mark.parametrize(
    "key",
    [
        ed25519.Ed25519PrivateKey.generate(),
        ec.generate_private_key(ec.SECP256R1()),
        rsa.generate_private_key(65537, 2048),
    ],
    ids=["ed25519", "p256", "rsa"],
)
def test_a_private_key_is_found_without_its_armour_and_its_public_half_is_not(key):
    layouts = [forms.PrivateFormat.PKCS8]
    layouts += [] if isinstance(key, ed25519.Ed25519PrivateKey) else [forms.PrivateFormat.TraditionalOpenSSL]
    for layout in layouts:
        der, pem = (
            key.private_bytes(one, layout, forms.NoEncryption()) for one in (forms.Encoding.DER, forms.Encoding.PEM)
        )
        assert kinds(der) == ["private key"]
        for text in base64.b64encode(der), base64.encodebytes(der).strip(), der.hex().encode(), base64.b64encode(pem):
            assert mask(f"data: {text.decode()}\nnext: 1") == "data: [CREDENTIAL]\nnext: 1"
    public = key.public_key().public_bytes(forms.Encoding.DER, forms.PublicFormat.SubjectPublicKeyInfo)
    assert kinds(public) == kinds(base64.b64encode(public)) == kinds(public.hex()) == []


def test_a_json_web_key_counts_only_with_its_private_part():
    public = {"kty": "OKP", "crv": "Ed25519", "x": drawn(43)}
    assert kinds(json.dumps(public)) == kinds(json.dumps({"d": drawn(43)})) == []
    assert mask(json.dumps({"d": drawn(43, seed=3)} | public)) == json.dumps({"d": "[CREDENTIAL]"} | public)


@pytest.mark.parametrize(
    "data",
    [
        f"a\0b\n{TOKEN}\n".encode(),
        b"\0" * 20_000 + f"rotated\n{TOKEN}\n".encode(),
        f"HOME=/root\0CI={TOKEN}\0".encode(),
        f"first\n{TOKEN}\n".encode("utf-16-be"),
        b"first\n" + f"{TOKEN}\n".encode("utf-16-le"),
        "first\n".encode("utf-16") + f"{TOKEN}\n".encode(),
        f"first\n{TOKEN}\n".encode("utf-32"),
    ],
    ids=range(7),
)
def test_text_with_nuls_is_scanned(data):
    assert kinds(data) == ["access token"]


@pytest.mark.parametrize(
    "unit",
    ["password,", "| password |\n", "token=", 'password="', "sk-", '"kty":', "://a:", "user,pass,", "password '"],
)
def test_time_grows_linearly_with_near_misses(unit):
    def seconds(count):
        start = time.process_time()
        kinds(unit * count)
        return time.process_time() - start

    assert seconds(4_000) < 8 * seconds(1_000) + 0.2
