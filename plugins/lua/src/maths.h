// The inexact functions of Lua's library, with the range and special cases of C's, and the same bits on every machine.
// Each result is the nearest double to the truth or, rarely, its neighbour; one that a double can hold is exact.
#pragma once

namespace xg::lua::maths {

double Sin(double angle);
double Cos(double angle);
double Tan(double angle);
double Asin(double value);
double Acos(double value);
double Atan2(double y, double x);
double Exp(double value);
double Log(double value);
double Log(double value, double base);
double Pow(double base, double exponent);

} // namespace xg::lua::maths
