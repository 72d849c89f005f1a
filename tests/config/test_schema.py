import re
from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from config.errors import ConfigError
from config.keys import flattened
from config.layers import Configuration
from config.schema import Settings

HOSTED = yaml.safe_load(Path(__file__).with_name("hosted.yaml").read_text())


def setting(key, value):
    for name in reversed(key.split(".")):
        value = {name: value}
    return Configuration(value).settings


def test_an_empty_configuration_is_the_embedded_default_and_names_no_outside_service():
    settings = Configuration({}).settings
    assert settings == Settings()
    assert (settings.llm.small.provider, settings.llm.large.provider) == ("none", "none")
    assert settings.storage.neo4j is None
    assert (settings.storage.queue.provider, settings.storage.vector_store.provider) == ("sqlite", "sqlite")
    assert (settings.profile.timezone, settings.profile.starter_channels) == (None, ())
    assert "http" not in settings.model_dump_json()


def test_every_value_of_a_full_file_arrives_under_its_own_name():
    loaded = flattened(Configuration(HOSTED).settings.model_dump(mode="json"))
    assert {key: loaded[key] for key in flattened(HOSTED)} == flattened(HOSTED)


def test_the_defaults_of_behaviour_are_those_of_the_full_file():
    hosted = Configuration(HOSTED).settings
    differing = {name for name in Settings.model_fields if getattr(hosted, name) != getattr(Settings(), name)}
    assert differing == {"profile", "confidence", "llm", "storage", "observability"}


def test_settings_cannot_be_changed():
    with pytest.raises(ValidationError):
        Settings().probing.max_probes_per_day = 9


def test_a_partial_section_keeps_its_own_defaults_rather_than_its_siblings():
    alert = setting("starters.types.alert.max_per_day", 9).starters.types.alert
    assert (alert.max_per_day, alert.min_relevance, alert.override_quiet_hours) == (9, 0.40, True)
    assert setting("llm.large.provider", "anthropic").llm.large.max_tokens == 4096
    costs = setting("risk_model.action_costs.book_table", "medium").risk_model.action_costs
    assert (costs["book_table"], costs["make_purchase"]) == ("medium", "high")


def test_a_provider_brings_its_model_and_key_but_a_local_server_is_sent_no_key():
    small = setting("llm.small.provider", "openai").llm.small
    assert (small.model, small.api_key_env) == ("gpt-5.4-mini", "OPENAI_API_KEY")
    assert setting("llm.small", {"provider": "local", "model": "qwen"}).llm.small.api_key_env is None


def test_a_type_without_a_rate_decays_at_the_default_rate():
    decay = setting("decay.rates_by_type.wish", None).decay
    assert (decay.rate("wish"), decay.rate("state")) == (0.02, 0.0)


def test_a_tenants_limits_are_its_own_over_the_defaults():
    tenants = setting("tenants", {"defaults": {"queue_share": 0.2}, "overrides": {"acme": {"daily_tokens": 5}}}).tenants
    assert (tenants.limits("acme").daily_tokens, tenants.limits("acme").queue_share) == (5, 0.2)
    assert tenants.limits("other").daily_tokens is None


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("probing.max_probes_per_day", 11, "max_probes_per_day (11) must not exceed max_probes_per_week (10)"),
        ("starters.max_per_week", 2, "max_per_day (3) must not exceed max_per_week (2)"),
        ("decay.grace_period_days", 0, "decay.grace_period_days: must be greater than 0"),
        ("llm.daily_token_budget.small", 0, "llm.daily_token_budget.small: must be greater than 0"),
        ("privacy.dp_epsilon", 0, "privacy.dp_epsilon: must be greater than 0"),
        ("privacy.dp_epsilon", float("inf"), "finite"),
        ("starters.types.news.min_relevance", 1.1, "starters.types.news.min_relevance: must be less than or equal"),
        ("starters.types.alert.min_relevance", -0.1, "starters.types.alert.min_relevance: must be greater than"),
        ("storage.vector_store.provider", "chroma", "chroma needs a uri"),
        ("storage.queue.provider", "nats", "nats needs a uri that starts with nats://"),
        ("storage.queue", {"provider": "redis", "uri": "nats://localhost"}, "redis needs a uri that starts with"),
        ("storage.vector_store", {"provider": "chroma", "uri": "http://localhost", "collection": "a/b"}, "3 or more"),
        ("storage.graph.provider", "memgraph", "'sqlite' or 'neo4j'"),
        ("storage.vector_store.provider", "qdrant", "needs either a uri"),
        ("storage.queue.uri", "localhost:6379", "starts with redis://"),
        ("storage.queue.outbound_queue", "em:inbound", "must differ"),
        ("storage.neo4j", {"password": "a", "password_env": "B"}, "not both"),
        ("llm.small.provider", "local", "needs a model"),
        ("profile.timezone", "Mars/Olympus", "unknown time zone"),
        ("profile.language", "English please", "language tag"),
        ("profile.quiet_hours.start", 1320, "such as 22:00"),
        ("profile.starter_channels", "telegram", "must be a list"),
        ("profile.proactivity_level", ["x"], "'conservative', 'balanced' or 'proactive'"),
        ("background.revision_schedule", "0 2 30 2 *", "cron"),
        ("background.revision_schedule", "* * * * * *", "five fields"),
        ("actors.shards", True, "not true or false"),
        ("actors.shards", None, "actors.shards: is empty"),
        ("tenants.defaults.queue_share", 0, "greater than 0"),
        ("probing.max_per_day", 5, "probing.max_per_day: unknown key; did you mean max_probes_per_day?"),
        ("probng.x", 5, "probng: unknown key; did you mean probing?"),
        ("timezone", "UTC", "did you mean profile.timezone?"),
        ("tenants.overrides.acme.daily_token", 1, "acme.daily_token: unknown key; did you mean daily_tokens?"),
        ("entity_overrides", [{"entity_mach": "Lena", "overrides": {}}], "did you mean entity_match?"),
        ("entity_overrides", [{"entity_match": "L", "overrides": {"probin": {}}}], "[0].overrides.probin: unknown"),
        ("entity_overrides", [{"entity_match": "L", "overrides": {"actors": {"shards": 2}}}], "cannot differ"),
        (
            "entity_overrides",
            [{"entity_match": "L", "overrides": {"probing": {"min_context_fit": 2}}}],
            "entity_overrides[0].overrides.probing.min_context_fit: must be less",
        ),
    ],
)
def test_a_bad_value_is_refused_with_its_key_and_cause(key, value, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        setting(key, value)


@pytest.mark.parametrize(
    ("key", "value"), [("llm.small.api_key_env", "sk-hunter2"), ("storage.queue.uri", "redis://:hunter2@host:port")]
)
def test_a_refusal_does_not_repeat_a_secret(key, value):
    with pytest.raises(ConfigError) as refusal:
        setting(key, value)
    assert "hunter2" not in str(refusal.value)
