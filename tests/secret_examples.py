"""Invented secrets. They are put together here, so that no scanner takes this file for a leak."""

TOKEN = "hf_" + "Qw3" * 11 + "z"
PASSWORD = "autumn-Herons-73"
PRIVATE_KEY = "-----BEGIN " + "RSA PRIVATE KEY-----\nTm90IGEga2V5\n-----END RSA PRIVATE KEY-----"

# Each is known wherever it stands.
SHAPES = [
    TOKEN,
    "ghp_" + "aB3" * 12,
    "github_pat_" + "11AB_c" * 8,
    "glpat-" + "aB3-" * 5,
    "sk-" + "proj-" + "aB3d" * 12,
    "sk-" + "ant-api03-" + "aB3d" * 20,
    "nvapi-" + "aB3_" * 16,
    "AKIA" + "Q7ZP" * 4,
    "AIza" + "aB3d-" * 7,
    "xoxb-" + "4711-aB3d" * 4,
    "eyJ" + "aB3d" * 5 + ".eyJ" + "cD4e" * 8 + "." + "fG5" * 9,
]
# Texts, with `{}` for a secret that has no shape of its own.
TEXTS = [
    "s3://loader:{}@store.example/set",
    "redis://:{}@cache.example:6379",
    "403 for https://store.example/a?token={}&page=2",
    "https://store.example/a?sv=2024&sig={}",
    "train.py --hub_token {} --lr 3",
    "train.py --api-key={}",
    "['train.py', '--password', '{}']",
    "+ export WANDB_API_KEY={}",
    "Namespace(lr=3, db_password='{}')",
    '{{"clientSecret": "{}"}}',
    "Authorization: Bearer {}",
    "  wandb_api_key ............ {}",
    "AccountName=a;AccountKey={};EndpointSuffix=b",
]
SECRET_NAMES = [
    *("hub_token", "HF_TOKEN", "HF_TOKEN_2", "token", "use_auth_token", "accessToken", "neptune.api_token"),
    *("password", "PGPASSWORD", "db_pass", "passphrase", "api_key", "apiKey", "wandb_key", "client_secret"),
    *("aws_secret_access_key", "credentials.login", "Authorization"),
]
INNOCENT = {
    "max_tokens": 4096,
    "tokens": "many thousands",
    "tokenizer": "gpt2-medium",
    "eos_token": "<|end|>",
    "pad_token": "endoftext",
    "new_token": "[SPECIAL]",
    "pad_token_id": 50256,
    "flops_per_token": "6e9 or so",
    "hub_token": None,
    "use_auth_token": True,
    "push_to_hub_token": "<PUSH_TO_HUB_TOKEN>",
    "api_key": "${env:API_KEY}",
    "password_file": "passwords.txt",
    "credentials": "/etc/gcp/key.json",
    "metric_key": "eval_loss",
    "forward_pass": "fused",
    "author": "A. Team",
    "commit": "3f786850e387550fdab836ed7e6dc881de23001b",
    "image": "docker://ubuntu:22.04@sha256:3f786850e387550f",
    "code": "git+ssh://git@host.example:22/org/repo.git@main",
    "model": "hf_llama_checkpoint_converted_from_megatron",
    "remark": "unexpected token: identifier",
}
