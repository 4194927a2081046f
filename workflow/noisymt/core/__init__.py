"""What all of noisymt shares: errors, files of lines, settings, and where things lie."""
