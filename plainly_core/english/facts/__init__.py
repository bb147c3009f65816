"""What a sentence states that a rewrite must not disturb: quantities, names, logic and lists."""
