# Generated code qualifies every name, and escapes every parameter.
s/global::(System\.|Xge\.)?//g
s/ @(\w)/ \1/g
