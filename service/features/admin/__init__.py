"""Moderation, under the admin key."""
