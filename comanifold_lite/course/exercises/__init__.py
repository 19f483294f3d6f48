"""One file for each lesson. Every `Exercise` in it is found by the name of its variable.

These files hold the answers: try an exercise before you read its file.
"""
