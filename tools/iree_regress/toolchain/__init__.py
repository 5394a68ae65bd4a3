"""IREE toolchains: releases, nightlies and folders."""
