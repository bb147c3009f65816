"""SARI and the descriptive statistics of Kriz et al. 2019."""
