"""What the toolkits share of Kriz et al. 2019: loss weights, the sibling step and placeholders."""
