"""A firm with the consulting team set up, a script that plays its model, and ten consultations to run on it."""
