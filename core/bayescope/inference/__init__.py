"""Pure numerics: bases, priors, beliefs, likelihoods."""
