"""Wires the core to S3, DynamoDB, OpenSearch and Step Functions."""
