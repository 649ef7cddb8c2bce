"""The CDK app: a construct per concern, assembled in stack.py."""
