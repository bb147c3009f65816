"""Language models. Each gives the log-perplexity of sentences: natural log, per token, lower being more fluent."""
