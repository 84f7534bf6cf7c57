"""What a result means, in a plain sentence or two. The sentences are text, not Markdown."""
