"""Penalties on standardised columns, and their choice by cross-validation. A plain fit has none."""
