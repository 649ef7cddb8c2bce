"""Creates the template's resources in moto.

moto's own CloudFormation skips several types and drops bucket versioning, so each resource is
created through its service's API from the template's properties.
"""

import json

API_KEY = "local-stack-key"


def deploy(template, aws):
    for kind, create in _CREATORS.items():
        for resource in template.of_type(kind):
            create(aws, resource, resource.properties)


def _queue(aws, queue, properties):
    # No DelaySeconds: the pump skips the wait.
    names = ("MessageRetentionPeriod", "VisibilityTimeout")
    attributes = {name: json.dumps(properties[name]) for name in names if name in properties}
    if redrive := properties.get("RedrivePolicy"):
        dead_letters = aws.template.at(redrive["deadLetterTargetArn"])
        _queue(aws, dead_letters, dead_letters.properties)
        attributes["RedrivePolicy"] = json.dumps(redrive)
    aws.client("sqs").create_queue(QueueName=queue.name, Attributes=attributes)


def _bucket(aws, bucket, properties):
    s3 = aws.client("s3")
    s3.create_bucket(Bucket=bucket.name)
    if versioning := properties.get("VersioningConfiguration"):
        s3.put_bucket_versioning(Bucket=bucket.name, VersioningConfiguration=versioning)
    if notifications := properties.get("NotificationConfiguration"):
        queues = [
            {"QueueArn": each["Queue"], "Events": [each["Event"]]}
            for each in notifications["QueueConfigurations"]
        ]
        s3.put_bucket_notification_configuration(
            Bucket=bucket.name, NotificationConfiguration={"QueueConfigurations": queues}
        )


def _table(aws, table, properties):
    names = ("AttributeDefinitions", "BillingMode", "KeySchema")
    aws.client("dynamodb").create_table(TableName=table.name, **_only(names, properties))


def _secret(aws, secret, properties):
    """The operator stores the key after deploying. So does the harness."""
    aws.client("secretsmanager").create_secret(Name=secret.name, SecretString=API_KEY)


def _state_machine(aws, machine, properties):
    aws.client("stepfunctions").create_state_machine(
        name=machine.name,
        definition=properties["DefinitionString"],
        roleArn=properties["RoleArn"],
        type=properties.get("StateMachineType", "STANDARD"),
    )


def _alarm(aws, alarm, properties):
    aws.client("cloudwatch").put_metric_alarm(**{"AlarmName": alarm.name} | properties)


def _dashboard(aws, dashboard, properties):
    aws.client("cloudwatch").put_dashboard(
        DashboardName=dashboard.name, DashboardBody=properties["DashboardBody"]
    )


def _only(names, properties):
    return {name: properties[name] for name in names if name in properties}


_CREATORS = {
    "SQS::Queue": _queue,
    "S3::Bucket": _bucket,
    "DynamoDB::Table": _table,
    "SecretsManager::Secret": _secret,
    "StepFunctions::StateMachine": _state_machine,
    "CloudWatch::Alarm": _alarm,
    "CloudWatch::Dashboard": _dashboard,
}
