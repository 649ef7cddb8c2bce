"""The dashboard, and the topic that every alarm notifies. Constructs add their own to both."""

from collections.abc import Mapping, Sequence

from aws_cdk import Aws, CfnOutput, Duration
from aws_cdk import aws_cloudwatch as cloudwatch
from aws_cdk import aws_cloudwatch_actions as actions
from aws_cdk import aws_iam as iam
from aws_cdk import aws_sns as sns
from aws_cdk import aws_sns_subscriptions as subscriptions
from constructs import Construct

from infra.compute import METRICS_NAMESPACE, Function
from infra.nag import suppress

Comparison = cloudwatch.ComparisonOperator
DASHBOARD_WIDTH = 24


class Monitoring(Construct):
    def __init__(self, scope: Construct, id: str, email: str | None) -> None:
        super().__init__(scope, id)
        self.topic = sns.Topic(self, "Alarms", enforce_ssl=True)
        suppress(self.topic, "SNS2", "Alarms hold no client data, and cannot use the AWS key.")
        # The TLS policy replaces the default one, through which alarms publish.
        self.topic.add_to_resource_policy(
            iam.PolicyStatement(
                principals=[iam.ServicePrincipal("cloudwatch.amazonaws.com")],
                actions=["sns:Publish"],
                resources=[self.topic.topic_arn],
                conditions={"StringEquals": {"aws:SourceAccount": Aws.ACCOUNT_ID}},
            )
        )
        if email:
            self.topic.add_subscription(subscriptions.EmailSubscription(email))
        self.dashboard = cloudwatch.Dashboard(self, "Dashboard")
        CfnOutput(self, "Topic", key="AlarmTopic", value=self.topic.topic_arn)
        CfnOutput(self, "Name", key="Dashboard", value=self.dashboard.dashboard_name)

    def alarm(
        self,
        id: str,
        description: str,
        metric: cloudwatch.IMetric,
        threshold: float = 1,
        comparison: Comparison = Comparison.GREATER_THAN_OR_EQUAL_TO_THRESHOLD,
    ) -> cloudwatch.Alarm:
        alarm = cloudwatch.Alarm(
            self,
            id,
            alarm_description=description,
            metric=metric,
            threshold=threshold,
            comparison_operator=comparison,
            evaluation_periods=1,
            treat_missing_data=cloudwatch.TreatMissingData.NOT_BREACHING,
        )
        alarm.add_alarm_action(actions.SnsAction(self.topic))
        return alarm

    def add_row(self, graphs: Mapping[str, Sequence[cloudwatch.IMetric]]) -> None:
        """Graphs side by side, by title."""
        width = DASHBOARD_WIDTH // len(graphs)
        self.dashboard.add_widgets(
            *(
                cloudwatch.GraphWidget(title=title, left=metrics, width=width)
                for title, metrics in graphs.items()
            )
        )


def own_metric(function: Function, name: str, statistic: str = "Sum") -> cloudwatch.Metric:
    """A metric that the function writes to its log."""
    return cloudwatch.Metric(
        namespace=METRICS_NAMESPACE,
        metric_name=name,
        dimensions_map={"service": function.name},
        statistic=statistic,
        period=Duration.minutes(5),
    )
