"""The one route table, for API Gateway and for `hereof serve`."""
