"""What an experiment controls: levels, the vocabulary, occlusion, minimal pairs and balance."""
