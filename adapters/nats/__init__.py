"""The inbound queue in NATS JetStream."""
