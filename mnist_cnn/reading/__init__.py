"""Using a trained model: answers, scores, and a look inside."""
